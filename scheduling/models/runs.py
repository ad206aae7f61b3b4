from datetime import date, timedelta
from typing import Any

from django.db import models
from django.db.models import Q

from scheduling.models.agents import Agent
from scheduling.models.environments import Environment
from scheduling.models.groups import AgentGroup
from scheduling.models.jobs import Job, Plan
from scheduling.models.operations import Operation, Revision
from scheduling.models.projects import Project
from scheduling.models.queues import Queue
from scheduling.shapes import stored
from scheduling.specs import RunRequest
from scheduling.specs.inputs import Inputs

# History is written in bulk and points only at rows that are never removed first, so it
# does without the cost of foreign-key checks, and has just the indexes that it declares.
LINK: dict[str, Any] = {"db_constraint": False, "db_index": False}


class RunState(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    TIMED_OUT = "timed_out", "Timed out"
    CANCELLED = "cancelled"
    LOST = "lost"
    SKIPPED = "skipped"
    MISSED = "missed"


class Origin(models.TextChoices):
    SCHEDULED = "scheduled"
    CATCH_UP = "catch_up", "Catch-up"
    STARTUP = "startup", "Start-up"
    HELD = "held"
    MANUAL = "manual"
    BACKFILL = "backfill"
    RESTART = "restart"
    CHILD = "child"
    CHAINED = "chained"


LIVE_STATES = (RunState.WAITING, RunState.RUNNING)
FROM_SCHEDULE = (Origin.SCHEDULED, Origin.CATCH_UP, Origin.STARTUP, Origin.HELD)
UNSCHEDULED = tuple(origin for origin in Origin if origin not in FROM_SCHEDULE)
# Those that a pause stops.
AUTOMATIC = (*FROM_SCHEDULE, Origin.CHAINED)


class RunQuerySet(models.QuerySet["Run"]):
    def in_state(self, state: str) -> "RunQuerySet":
        """Most runs succeed, yet SQLite would prefer the index of states to any other."""
        if state == RunState.SUCCEEDED:
            return self.exclude(state__in=[each for each in RunState if each != state])
        return self.filter(state=state)

    def unadmitted(self) -> "RunQuerySet":
        return self.filter(state=RunState.WAITING, admitted=False)


class Run(models.Model):
    project = models.ForeignKey(Project, models.DO_NOTHING, "runs", **LINK)
    operation = models.ForeignKey(Operation, models.DO_NOTHING, "runs", **LINK)
    environment = models.ForeignKey(Environment, models.DO_NOTHING, "runs", **LINK)
    revision = models.ForeignKey(Revision, models.DO_NOTHING, "+", **LINK)
    agent_group = models.ForeignKey(AgentGroup, models.DO_NOTHING, "+", **LINK)
    # Within its group: the one agent that may take it, or whether only the primary may.
    pinned_agent = models.ForeignKey(Agent, models.DO_NOTHING, "+", null=True, **LINK)
    on_primary = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.DO_NOTHING, "runs", null=True, **LINK)
    plan = models.ForeignKey(Plan, models.DO_NOTHING, "+", null=True, **LINK)

    origin = models.CharField(max_length=10, choices=Origin)
    requested_by = models.CharField(max_length=200, default="")
    # A `RunRequest` as JSON.
    request = models.TextField()
    # `Inputs` as JSON: what was asked for, and from its first attempt on all that it goes by.
    inputs = models.TextField(default="{}")
    moves_mark = models.BooleanField(default=False)
    timezone = models.CharField(max_length=64)
    due_at = models.DateTimeField()
    # Its starting deadline: until when it may wait for another run. Unset, it does not wait.
    start_by = models.DateTimeField(null=True)
    # An `after_end` trigger numbers its copies from 1.
    copy = models.PositiveSmallIntegerField(default=0)

    # For a chained run: the one whose ending started it.
    follows = models.ForeignKey("Run", models.DO_NOTHING, "+", null=True, **LINK)
    restart_of = models.ForeignKey("Run", models.DO_NOTHING, "+", null=True, **LINK)
    # For a child: the step that asked for it, and the ids of the operations that it is inside.
    parent = models.ForeignKey("Run", models.DO_NOTHING, "children", null=True, **LINK)
    parent_attempt = models.ForeignKey("Attempt", models.DO_NOTHING, "+", null=True, **LINK)
    parent_step = models.PositiveSmallIntegerField(null=True)
    lineage = models.TextField(default="")

    state = models.CharField(max_length=10, choices=RunState)
    reason_code = models.CharField(max_length=30, default="")
    reason = models.TextField(default="")
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    # A `missed` record covers `due_at` to `missed_until`; a long span is not counted.
    missed_until = models.DateTimeField(null=True)
    missed_count = models.PositiveIntegerField(null=True)

    # True from admission to the final state: the run holds its place against overlap.
    admitted = models.BooleanField(default=False)
    # Set only while an agent may claim the run; agents take the earliest first.
    ready_at = models.DateTimeField(null=True)
    # Set when admission first sees the run, and kept.
    queue = models.ForeignKey(Queue, models.DO_NOTHING, "runs", null=True, **LINK)
    priority = models.SmallIntegerField(default=0)
    # When it joined its queue, or goes to the back of it again.
    queued_at = models.DateTimeField(null=True)
    # Set only between two attempts: when the delay ends.
    retry_at = models.DateTimeField(null=True)
    # Set once somebody has asked for a running run to be stopped.
    stop_reason = models.TextField(default="")
    # Set once its end has been handed to the reactions.
    noticed = models.BooleanField(default=False)

    objects = RunQuerySet.as_manager()

    class Meta:
        constraints = [
            # Two schedulers may reach the same due time; only one insert can succeed.
            models.UniqueConstraint(
                fields=["job", "due_at", "copy"],
                condition=Q(origin__in=FROM_SCHEDULE),
                name="one_run_per_due_time",
            ),
            models.UniqueConstraint(
                fields=["parent", "parent_attempt", "parent_step"],
                condition=Q(parent__isnull=False),
                name="one_child_per_step",
            ),
        ]
        indexes = [
            models.Index(fields=["project", "id"]),
            models.Index(fields=["project", "due_at"]),
            models.Index(fields=["project", "state", "id"]),
            models.Index(fields=["operation", "id"]),
            models.Index(fields=["job", "id"]),
            models.Index(fields=["state", "id"]),
            models.Index(fields=["due_at"]),
            models.Index(
                fields=["job", "finished_at"],
                condition=Q(origin__in=UNSCHEDULED),
                name="unscheduled_runs",
            ),
            models.Index(fields=["retry_at"], condition=Q(retry_at__isnull=False), name="retries"),
            models.Index(
                fields=["queue", "state"],
                condition=Q(queue__isnull=False, finished_at=None),
                name="queued_runs",
            ),
            models.Index(
                fields=["finished_at", "id"],
                condition=Q(noticed=False, finished_at__isnull=False),
                name="unnoticed_runs",
            ),
            models.Index(
                fields=["agent_group", "ready_at", "id"],
                condition=Q(ready_at__isnull=False),
                name="ready_runs",
            ),
            models.Index(
                fields=["operation", "admitted"], condition=Q(admitted=True), name="admitted_runs"
            ),
            models.Index(
                fields=["state", "agent_group"],
                condition=Q(state=RunState.WAITING, admitted=False),
                name="unadmitted_runs",
            ),
        ]

    @property
    def asked(self) -> RunRequest:
        return stored(RunRequest, self.request)

    @property
    def settled(self) -> Inputs:
        return stored(Inputs, self.inputs)

    @property
    def business_date(self) -> date:
        return self.settled.day(self.due_at, self.timezone)

    @property
    def is_live(self) -> bool:
        return self.state in LIVE_STATES

    @property
    def duration(self) -> timedelta | None:
        return self.finished_at - self.started_at if self.finished_at and self.started_at else None
