from pydantic import Field

from scheduling.recurrence import Zone
from scheduling.shapes import Name
from scheduling.specs.named import Named
from scheduling.specs.queues import Reserve

BUILT_IN_GROUP = "built-in"
SHARED_USERS = "Projects that share an OS user on an agent can read each other's secrets."


class GroupSettings(Reserve, Named):
    timezone: Zone = Field(
        "UTC",
        title="Time zone",
        description="For schedules that name no zone, and for runs started by hand.",
    )
    agents_timezone: bool = Field(
        False, title="Use its agents' own zone", description="In place of the zone above."
    )
    primary: Name | None = Field(
        None, title="Primary", description="Runs the jobs that are set to “only on the primary”."
    )
    all_projects: bool = Field(
        False, title="Grant to every project", description="Future ones too."
    )


class GroupSpec(GroupSettings):
    projects: tuple[Name, ...] = Field((), title="Granted to", description=SHARED_USERS)
