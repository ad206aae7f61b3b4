from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, Edit, about, changing, free_names
from scheduling.actions.jobs import remove_jobs
from scheduling.actions.runs import cancel_waiting
from scheduling.engine import sql
from scheduling.models import Job, Operation, Project, Revision, Run
from scheduling.specs import OperationSpec, Retention


def save_operation(
    project: Project, spec: OperationSpec, *, by: Actor, operation: Operation | None = None
) -> Operation:
    """Creates an operation, or gives `operation` a new revision."""
    with changing(by) as change, about(Operation, spec.name):
        row = change.current(operation) if operation else Operation(project=change.current(project))
        put_operations(change, [(row, spec)])
    return row


def copy_operation(operation: Operation, *, by: Actor) -> Operation:
    """The copy has no jobs, so nothing starts to run twice."""
    with changing(by) as change:
        original = change.current(operation)
        [name] = free_names(original.project.operations.all(), [f"{original.name} copy"])
        copy = Operation(project=original.project)
        put_operations(change, [(copy, OperationSpec.take(original.spec, name=name))])
    return copy


def delete_operation(operation: Operation, *, by: Actor) -> None:
    """Deletes its jobs too, and cancels its waiting runs. Running ones go on."""
    with changing(by) as change:
        remove_operations(change, Operation.objects.filter(pk=operation.pk))


def put_operations(change: Change, wishes: Sequence[tuple[Operation, OperationSpec]]) -> None:
    edits = [
        Edit(
            row,
            spec,
            {"revision_number": row.revision_number + 1, **retention_columns(spec.retention)},
        )
        for row, spec in wishes
    ]
    changed = change.store(edits)
    specs = {spec.name: spec for _, spec in wishes}
    revisions = [
        {
            "operation_id": row.pk,
            "number": row.revision_number,
            "definition": row.definition,
            "overlap": specs[row.name].overlap,
            "starting_deadline": specs[row.name].starting_deadline,
            "created_at": change.now,
            "created_by": change.by,
        }
        for row in changed
    ]
    sql.insert(Revision, revisions)
    change.touched.operations.update(row.pk for row in changed)


def remove_operations(change: Change, operations: QuerySet[Operation]) -> None:
    remove_jobs(change, Job.objects.filter(operation__in=operations))
    cancel_waiting(change, Run.objects.filter(operation__in=operations), "deleted its operation")
    change.remove(list(operations))


def retention_columns(retention: Retention) -> dict[str, Any]:
    return {"keep_runs": retention.runs, "keep_logs": retention.logs}
