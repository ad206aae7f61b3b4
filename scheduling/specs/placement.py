"""Where an operation or a job asks to run."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from scheduling.shapes import Hint, Name, Spec, blame
from scheduling.specs.headings import Heading


class Placement(Spec):
    agent_group: Annotated[Name | None, Hint(heading=Heading.PLACE)] = Field(
        None,
        title="Agent group",
        description="A job's choice comes first, then its operation's, then its environment's.",
    )
    agent: Annotated[Name | None, Hint(heading=Heading.PLACE)] = Field(
        None, title="Only on the agent", description="In place of a group. Runs wait for it."
    )
    only_on_primary: Annotated[bool, Hint(heading=Heading.PLACE)] = Field(
        False,
        title="Only on the primary",
        description="While the group's primary is away, the next in line stands in.",
    )

    @model_validator(mode="after")
    def _names_one_place(self) -> Self:
        if self.agent and self.agent_group:
            raise blame("agent", message="Choose a group or one agent, not both.")
        if self.agent and self.only_on_primary:
            raise blame("only_on_primary", message="This needs a group, not one agent.")
        return self

    def column(self) -> str:
        """These fields alone as JSON, or blank if none is set."""
        asks = self.agent_group or self.agent or self.only_on_primary
        return Placement.take(self).to_json() if asks else ""
