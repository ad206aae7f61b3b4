from datetime import timedelta
from typing import Annotated, Literal

from pydantic import Field

from scheduling.shapes import Duration, Hint, Name, Spec
from scheduling.specs.job import DEFAULT_ENVIRONMENT

MemberRole = Literal["viewer", "operator", "editor", "owner"]


class TokenSpec(Spec):
    name: Annotated[Name, Hint(placeholder="deploy pipeline")] = Field(title="What it is for")
    role: Literal[MemberRole, "administrator"] = Field(
        "administrator",
        title="Highest role",
        description="It can never do more than its user can.",
    )
    projects: tuple[Name, ...] = Field(
        (), max_length=1_000, description="With none chosen, it reaches all of its user's."
    )
    expires_after: Annotated[Duration, Hint(placeholder="90d")] = timedelta(days=90)


class TriggerUrlSpec(Spec):
    name: Annotated[Name, Hint(placeholder="upload finished")] = Field(title="What calls it")
    environment: Name = DEFAULT_ENVIRONMENT
    profile: Name | None = Field(None, title="Override profile")
