from typing import Annotated, Self

from pydantic import Field, model_validator

from scheduling.recurrence import Zone
from scheduling.shapes import Hint, Name, Spec, blame
from scheduling.specs.placement import Placement
from scheduling.specs.project import ProjectName
from scheduling.specs.steps.command import OsUser


class CrontabSource(Spec):
    """What a crontab does not say of itself."""

    project: ProjectName = Field(title="Project", description="A new name creates the project.")
    system: bool = Field(
        False,
        title="It has a user column",
        description="As /etc/crontab and the files in /etc/cron.d do.",
    )
    user: OsUser | None = Field(
        None, title="Whose crontab it is", description="The OS user, if it has no user column."
    )
    agent: Name | None = Field(None, title="The agent on its machine")
    agent_group: Name | None = Field(None, title="Or an agent group")
    timezone: Zone | None = Field(
        None,
        title="Its machine's time zone",
        description="Left blank, the agent's or the group's. CRON_TZ comes first.",
    )

    @model_validator(mode="after")
    def _says_each_once(self) -> Self:
        if self.agent and self.agent_group:
            raise blame("agent", message="Choose a group or one agent, not both.")
        if self.system and self.user:
            raise blame("user", message="A system crontab names the user on each line.")
        return self

    @property
    def placement(self) -> Placement:
        return Placement.take(self)


class PastedCrontab(CrontabSource):
    text: Annotated[str, Hint(widget="code", placeholder="30 2 * * 1-5 /srv/bin/export")] = Field(
        title="Crontab", description="Paste the whole file, as “crontab -l” prints it."
    )

    @model_validator(mode="after")
    def _says_where(self) -> Self:
        if not (self.agent or self.agent_group):
            raise blame("agent", message="Choose the agent or the group that is to run it.")
        return self
