"""What people define, and what is deployed of it."""

from datetime import datetime

from ninja import Field

from console.api.shapes.base import Defined, InProject, Shape, Switched, at
from scheduling import models


class Project(Switched):
    model = models.Project


class Environment(Switched):
    model, links = models.Environment, ("agent_group",)


class Operation(InProject, Switched):
    model = models.Operation

    revision_number: int


class Schedule(InProject, Switched):
    model, links = models.Schedule, ("project", "calendar")

    times: str | None = at("spec.describe")
    timezone: str | None = at("spec.timezone")


class Calendar(InProject, Defined):
    model = models.Calendar


class Job(InProject, Switched):
    model, links = models.Job, ("project", "operation", "schedule", "environment", "plan")

    operation_id: int
    operation: str = at("operation.name")
    schedule_id: int | None
    schedule: str | None = at("schedule.name")
    environment: str = at("environment.name")
    timezone: str | None = Field(description="Null while it is not deployed.")
    next_due_at: datetime | None
    problem: str

    @staticmethod
    def resolve_timezone(job: models.Job) -> str | None:
        return job.timing.timezone if job.plan and not job.problem else None


class Value(InProject):
    model, links = models.ProjectValue, ("project", "environment")

    kind: models.ValueKind
    name: str
    environment: str | None = at("environment.name")
    value: str | None = Field(description="Null for a secret or a connection.")
    changed_at: datetime
    changed_by: str

    @staticmethod
    def resolve_value(row: models.ProjectValue) -> str | None:
        return None if row.is_sealed else row.text


class Queue(InProject):
    model, links = models.Queue, ("project", "environment")

    name: str
    environment: str | None = at("environment.name")
    width: int
    running: int
    waiting: int


class Deployment(Shape):
    model, links = models.Deployment, ("operation", "revision")

    operation_id: int
    operation: str = at("operation.name")
    revision: int = at("revision.number")


class Release(Shape):
    number: int
    summary: str
    created_at: datetime
    created_by: str
