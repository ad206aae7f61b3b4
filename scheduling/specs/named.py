from pydantic import Field

from scheduling.shapes import Description, Name, Spec


class Named(Spec):
    name: Name = Field(title="Name")
    description: Description = Field("", title="Description")
