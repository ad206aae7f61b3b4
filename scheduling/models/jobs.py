from typing import Any, NamedTuple

from django.db import models

from scheduling.models.agents import Agent
from scheduling.models.definition import Scope
from scheduling.models.environments import Environment
from scheduling.models.groups import AgentGroup
from scheduling.models.operations import Operation
from scheduling.models.projects import ProjectPart
from scheduling.models.schedules import Calendar, Schedule
from scheduling.recurrence import Timing
from scheduling.recurrence.moved import timing_of
from scheduling.shapes import stored
from scheduling.specs import JobSpec, RunRequest
from scheduling.specs.alerts import JobAlerts
from scheduling.specs.chain import Chain

_UNCHECKED: dict[str, Any] = {"db_constraint": False, "db_index": False}


class ZoneSource(models.TextChoices):
    ORGANISATION = "organisation", "the organisation's override"
    SCHEDULE = "schedule", "the schedule's zone"
    AGENT_GROUP = "agent_group", "the agent group's zone"


class Links(NamedTuple):
    project_id: int
    operation_id: int
    schedule_id: int | None
    job_id: int
    environment_id: int


class Job(ProjectPart):
    """`definition` holds its `RunRequest`; the rest of its spec is links."""

    scope = Scope.JOB

    operation = models.ForeignKey(Operation, models.PROTECT, "jobs")
    schedule = models.ForeignKey(Schedule, models.PROTECT, "jobs", null=True)
    environment = models.ForeignKey(Environment, models.PROTECT, "jobs")

    # `JobAlerts` as JSON. Not part of a plan: a change holds at once, in every environment.
    alerts = models.TextField(default="{}")
    # Likewise. See `specs.tags.spaced`.
    tags = models.TextField(default="")

    # For one that came from a crontab: what its line is known by, so that it is imported once.
    cron_line = models.CharField(max_length=40, default="")

    plan = models.ForeignKey("Plan", models.PROTECT, "+", null=True, db_index=False)
    # Whether its plan follows other operations.
    chained = models.BooleanField(default=False)
    # Both move on while the job is paused, so that a toggle is one row.
    next_due_at = models.DateTimeField(null=True, db_index=True)
    last_due_at = models.DateTimeField(null=True)
    # Raised by every write to the timing, so that a scheduler can tell its reading is stale.
    version = models.BigIntegerField(default=0)
    # Why the scheduler has set the job aside, if it has.
    problem = models.TextField(default="")

    class Meta(ProjectPart.Meta):
        indexes = [
            models.Index(fields=["project"], condition=models.Q(chained=True), name="chained_jobs")
        ]

    @property
    def chain(self) -> Chain | None:
        """In force, or else as saved. Needs `plan`."""
        return stored(RunRequest, self.plan.request if self.plan else self.definition).after

    @property
    def spec(self) -> JobSpec:
        """Needs `operation`, `schedule` and `environment`."""
        return JobSpec.take(
            stored(RunRequest, self.definition),
            **dict(stored(JobAlerts, self.alerts)),
            name=self.name,
            description=self.description,
            operation=self.operation.name,
            schedule=self.schedule.name if self.schedule else None,
            environment=self.environment.name,
            tags=tuple(self.tags.split()),
        )

    @property
    def timing(self) -> Timing:
        assert self.plan is not None
        return self.plan.timing

    @property
    def in_force(self) -> Links:
        """What the job hangs from, by its plan if it has one. Needs `plan`."""
        schedule_id = self.plan.schedule_id if self.plan else self.schedule_id
        return Links(self.project_id, self.operation_id, schedule_id, self.pk, self.environment_id)


class Plan(models.Model):
    """What was in force for a job from `since` until its next plan. Only `until` changes."""

    job = models.ForeignKey(Job, models.PROTECT, "plans")
    since = models.DateTimeField()
    # Set only if no plan took its place: the job was undeployed or deleted.
    until = models.DateTimeField(null=True)
    schedule = models.ForeignKey(Schedule, models.PROTECT, "+", null=True, db_index=False)
    calendar = models.ForeignKey(Calendar, models.PROTECT, "+", null=True, db_index=False)
    request = models.TextField()
    # Copied from the request, for admission.
    queue = models.CharField(max_length=100, null=True)  # noqa: DJ001
    priority = models.SmallIntegerField(null=True)
    # Where its runs go, by its request, its operation and its environment.
    agent_group = models.ForeignKey(AgentGroup, models.DO_NOTHING, "+", **_UNCHECKED)
    pinned_agent = models.ForeignKey(Agent, models.DO_NOTHING, "+", null=True, **_UNCHECKED)
    on_primary = models.BooleanField(default=False)
    timing_json = models.TextField()
    # The single times that were skipped or moved, as `Moves`. Blank if there are none.
    moves = models.TextField(default="")
    # The zone that the schedule asked for, to return to when an override is lifted.
    schedule_timezone = models.CharField(max_length=64)
    zone_source = models.CharField(max_length=20, choices=ZoneSource)

    @property
    def timing(self) -> Timing:
        return timing_of(self.timing_json, self.moves)


class Cue(models.Model):
    """The next time of a trigger whose times cannot be known ahead."""

    class Kind(models.TextChoices):
        AFTER_END = "after_end"
        SCHEDULER_START = "scheduler"
        BOOT = "boot"
        SQL = "sql"

    job = models.ForeignKey(Job, models.PROTECT, "cues", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    copy = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(null=True)
    fired_at = models.DateTimeField(null=True)
    # For a boot: the ids of the agents whose machines are each owed a run.
    booted = models.TextField(default="")
    # When its query is next put, and what was wrong with the last answer.
    ask_at = models.DateTimeField(null=True)
    problem = models.TextField(default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "kind", "copy"], name="one_cue")]
        indexes = [models.Index(fields=["kind", "due_at"])]
