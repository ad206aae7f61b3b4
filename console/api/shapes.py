"""What the API tells of each kind of row. CSV files have the same fields, where they are plain."""

from datetime import datetime
from typing import Any, ClassVar

from django.contrib.auth.models import Group
from django.db.models import Exists, Model, OuterRef, QuerySet
from ninja import Field, Schema

from scheduling import clock, models
from scheduling.actions import channels, people
from scheduling.audit import differences
from scheduling.models import Pause, Role

SHAPES: dict[type[Model], type["Shape"]] = {}
_NEWEST_FIRST = (models.Run, models.AuditEntry, models.Task, Pause, models.Release)


def rows_after(rows: QuerySet[Any], cursor: int | None, count: int) -> list[Any]:
    order, beyond = ("-pk", "pk__lt") if rows.model in _NEWEST_FIRST else ("pk", "pk__gt")
    if cursor is not None:
        rows = rows.filter(**{beyond: cursor})
    return list(rows.order_by(order)[:count])


def at(path: str) -> Any:
    """A field of a linked row. Null where there is no such row."""
    return Field(None, validation_alias=path)


class Shape(Schema):
    model: ClassVar[type[Model]]
    # Fetched for a whole page at once, and not joined: see `console.tables.runs.rows`.
    links: ClassVar[tuple[str, ...]] = ()

    id: int

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        if "model" in vars(cls):
            SHAPES[cls.model] = cls

    @classmethod
    def ready(cls, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows.prefetch_related(*cls.links)


class Defined(Shape):
    name: str
    description: str
    definition: dict[str, Any] = Field(description="As PUT takes it.")

    @staticmethod
    def resolve_definition(row: Any) -> Any:
        return row.spec.dump()


class Switched(Defined):
    enabled: bool = Field(description="Its own toggle. A wider pause may still hold it.")

    @classmethod
    def ready(cls, rows: QuerySet[Any]) -> QuerySet[Any]:
        own = Pause.objects.active(clock.now()).filter(
            scope=rows.model.scope, target_id=OuterRef("pk")
        )
        switched: QuerySet[Any] = super().ready(rows).annotate(enabled=~Exists(own))
        return switched


class InProject(Shape):
    links: ClassVar[tuple[str, ...]] = ("project",)

    project_id: int | None
    project: str | None = at("project.name")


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


class Run(InProject):
    model, links = models.Run, ("project", "operation", "job", "environment")

    operation_id: int
    operation: str = at("operation.name")
    job_id: int | None
    job: str | None = at("job.name")
    environment: str = at("environment.name")
    origin: models.Origin
    requested_by: str
    state: models.RunState
    reason_code: str
    reason: str
    due_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    parent_id: int | None
    restart_of_id: int | None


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


class PauseRecord(Shape):
    model = Pause

    kind: Pause.Kind
    scope: str
    target_id: int
    name: str
    starts_at: datetime
    ends_at: datetime | None
    moved_to: datetime | None
    holds: bool
    by: str
    reason: str
    definition: dict[str, Any] | None = Field(description="Of a window, as PUT takes it.")

    @staticmethod
    def resolve_definition(row: Pause) -> Any:
        return row.spec.dump() if row.kind == Pause.Kind.WINDOW else None


class Task(InProject):
    model, links = models.Task, ("project", "taken_by")

    title: str
    reason: str
    job_id: int | None
    run_id: int | None
    count: int
    opened_at: datetime
    last_at: datetime
    taken_by: str | None = at("taken_by.username")
    resolved_at: datetime | None
    resolution: str


class AuditEntry(InProject):
    model = models.AuditEntry

    at: datetime
    actor: str
    via: str
    action: str
    target_kind: str
    target_id: int | None
    target_name: str
    changes: list[dict[str, str | None]] = Field(description="Each has field, before and after.")

    @staticmethod
    def resolve_changes(entry: models.AuditEntry) -> Any:
        return [each._asdict() for each in differences(entry)]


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


class Agent(Shape):
    model, links = models.Agent, ("group",)

    name: str
    kind: str
    group: str = at("group.name")
    state: str
    can_run_jobs: bool
    host: str
    version: str
    timezone: str
    capacity: int
    load: int


class AgentGroup(Defined):
    model, links = models.AgentGroup, ("primary", "projects")

    timezone: str


class Channel(Shape):
    links = ("projects",)

    name: str
    service: str
    definition: dict[str, Any] = Field(description="As PUT takes it, without the URL.")

    @staticmethod
    def resolve_definition(row: models.Channel) -> Any:
        return channels.spec_of(row).dump()


class User(Shape):
    model, links = models.User, ("groups",)

    username: str
    email: str
    active: bool = at("is_active")
    administrator: bool = at("is_superuser")
    last_login: datetime | None
    definition: dict[str, Any] = Field(description="As PUT takes it.")

    @staticmethod
    def resolve_definition(row: models.User) -> Any:
        return people.spec_of_user(row).dump()


class UserGroup(Shape):
    model, links = Group, ("user_set",)

    name: str
    definition: dict[str, Any] = Field(description="As PUT takes it.")

    @staticmethod
    def resolve_definition(row: Group) -> Any:
        return people.spec_of_group(row).dump()


class Member(Shape):
    links = ("user", "group")

    user: str | None = at("user.username")
    group: str | None = at("group.name")
    role: str

    @staticmethod
    def resolve_role(row: models.Membership) -> str:
        return Role(row.role).name.lower()


class Token(Shape):
    links = ("user", "environment")

    kind: models.Token.Kind
    name: str
    user: str = at("user.username")
    role: str = at("get_highest_display.lower")
    only_projects: list[int] | None
    environment: str | None = at("environment.name")
    profile: str
    created_at: datetime
    expires_at: datetime | None
    used_at: datetime | None
