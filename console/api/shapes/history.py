"""Records of what happened."""

from datetime import datetime
from typing import Any

from ninja import Field

from console.api.shapes.base import InProject, Shape, at
from scheduling import models
from scheduling.audit import differences
from scheduling.models import Pause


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


class PauseRecord(Shape):
    model = Pause

    # Described in place: by name, it would be taken for a token's `Kind`.
    kind: str = Field(json_schema_extra={"enum": [*Pause.Kind.values]})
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
