from typing import ClassVar

from pydantic import Field

from scheduling.shapes import Name, Spec


class Step(Spec):
    label: ClassVar[str]

    name: Name = Field(title="Step name")
    kind: str

    def summary(self) -> str:
        """What the step does, as a page shows it."""
        raise NotImplementedError
