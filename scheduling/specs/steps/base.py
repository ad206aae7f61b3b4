from typing import Annotated, ClassVar

from pydantic import Field

from scheduling.shapes import Duration, Hint, Name, Spec
from scheduling.specs.conditions import Condition

ADVANCED = Hint(advanced=True)


class Step(Spec):
    label: ClassVar[str]

    name: Name = Field(title="Step name")
    kind: str
    when: Annotated[Condition | None, ADVANCED] = Field(
        None, title="Only when", description="Unless this holds, the step is skipped."
    )
    timeout: Annotated[Duration | None, ADVANCED] = Field(None, title="Step timeout")
    continue_on_failure: Annotated[bool, ADVANCED] = Field(
        False, title="Carry on if it fails", description="Its failure does not fail the run."
    )
    always: Annotated[bool, ADVANCED] = Field(
        False, title="Always run", description="For clean-up: after a failure, timeout or cancel."
    )
    stage: Annotated[Name | None, ADVANCED] = Field(
        None, title="Stage", description="Neighbours in the same stage run side by side."
    )
    year_ahead: Annotated[bool, ADVANCED] = Field(
        False, title="A year ahead", description="Its data window ends a year after the due time."
    )

    def summary(self) -> str:
        """What the step does, as a page shows it."""
        raise NotImplementedError
