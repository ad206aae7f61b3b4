from collections.abc import Container

from pydantic import Field

from scheduling.shapes import Description, Name, Spec


class Named(Spec):
    name: Name = Field(title="Name")
    description: Description = Field("", title="Description")


def free_name(wish: str, taken: Container[str]) -> str:
    name, number = wish[:100].strip(), 1
    while name in taken:
        number += 1
        name = f"{wish[:90].strip()} {number}"
    return name
