"""Alert rules, and the channels that they may name."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from scheduling.recurrence.fields import ONE_OR_MANY, TimeOfDay
from scheduling.shapes import Duration, Hint, Name, Spec, Text, listed
from scheduling.specs.headings import Heading
from scheduling.specs.steps.email import check_address, split_addresses

Outcome = Literal["failure", "recovery", "success", "timeout", "lost_agent", "missed"]
# Events that a rule asks for by giving them a threshold.
THRESHOLDS = ("not_started_after", "running_longer_than", "not_succeeded_by", "skips_in_a_row")

Count = Annotated[int, Field(ge=1, le=1_000)]
Names = Annotated[
    tuple[Name, ...],
    BeforeValidator(listed),
    Field(max_length=100),
    Hint(widget="lines"),
]
_Addresses = Annotated[
    tuple[Annotated[Text, AfterValidator(check_address)], ...], BeforeValidator(split_addresses)
]


class Assignees(Spec):
    users: Names = Field((), title="Users", description="One per line.")
    groups: Names = Field((), title="Groups", description="With neither, it is for everybody.")


class AlertRule(Spec):
    when: Annotated[tuple[Outcome, ...], ONE_OR_MANY, Hint(labels={"missed": "Missed times"})] = (
        Field((), title="Alert on", max_length=20)
    )
    failures_in_a_row: Annotated[Count, Hint(advanced=True)] = Field(1, title="Failures in a row")
    not_started_after: Annotated[Duration | None, Hint(placeholder="5m")] = Field(
        None, title="Not started after", description="Counted from the due time."
    )
    running_longer_than: Annotated[Duration | None, Hint(advanced=True, placeholder="1h")] = Field(
        None, title="Running longer than"
    )
    not_succeeded_by: Annotated[TimeOfDay | None, Hint(advanced=True)] = Field(
        None, title="Not succeeded by", description="A time of day, in the job's zone."
    )
    skips_in_a_row: Annotated[Count | None, Hint(advanced=True)] = Field(
        None, title="Skips in a row"
    )

    email: Annotated[_Addresses, Hint(widget="lines")] = Field(
        (), title="E-mail addresses", description="One per line.", max_length=100
    )
    channels: Names = Field(
        (), title="Channels", description="An administrator grants them to the project."
    )
    log: Literal["info", "warning", "error", "critical"] | None = Field(
        None, title="Write to the service's log as"
    )
    task: Assignees | None = Field(None, title="Open a task")

    @property
    def events(self) -> set[str]:
        return {*self.when, *(name for name in THRESHOLDS if getattr(self, name) is not None)}

    @property
    def addresses(self) -> list[str]:
        """Where its messages go, each as `kind:name`."""
        return [
            *(f"email:{address}" for address in self.email),
            *(f"channel:{name}" for name in self.channels),
            *([f"log:{self.log}"] if self.log else []),
        ]

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if self.failures_in_a_row > 1 and "failure" not in self.when:
            raise ValueError("Failures in a row count only in a rule that alerts on failure.")
        if not self.events:
            raise ValueError("Say what to alert on, such as failure.")
        if not self.addresses and self.task is None:
            raise ValueError("Say where the alert goes: e-mail, a channel, the log or a task.")
        return self


AlertRules = Annotated[tuple[AlertRule, ...], Field(max_length=20)]


class JobAlerts(Spec):
    alerts: AlertRules = Field(
        (), title="Alerts", description="They replace the project's for the events that they name."
    )
    mail_output_to: Annotated[_Addresses, Hint(widget="lines", heading=Heading.OUTCOME)] = Field(
        (),
        title="Mail any output to",
        description="One address per line. A run that prints nothing sends nothing.",
        max_length=100,
    )
    pause_after_failures: Annotated[Count | None, Hint(heading=Heading.OUTCOME)] = Field(
        None, title="Switch off after failures in a row"
    )


class ChannelSpec(Spec):
    name: Annotated[Name, Hint(placeholder="on-call")] = Field(title="Name")
    url: Annotated[Text, Hint(placeholder="slack://TokenA/TokenB/TokenC")] = Field(
        "",
        title="Apprise URL",
        description="It is stored encrypted, and never shown again.",
        repr=False,
    )
    every_project: bool = Field(False, title="Grant it to every project, future ones too")
    projects: tuple[Name, ...] = Field((), title="Or to these projects")
