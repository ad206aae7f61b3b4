import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db.models import QuerySet

from scheduling.actions.actor import Actor, Denied
from scheduling.actions.chains import following_anew
from scheduling.actions.change import Change, Edit, about, changing, free_names
from scheduling.actions.jobs import put_jobs, remove_jobs
from scheduling.actions.restrictions import require_nothing_deployed_changed
from scheduling.actions.runs import cancel_waiting
from scheduling.actions.soundness import parents_in
from scheduling.actions.trial import demands_of
from scheduling.engine import sql
from scheduling.models import Job, Operation, Project, Revision, Role, Run
from scheduling.shapes import remembered, stored, text_of
from scheduling.specs import JobSpec, OperationSpec, Retention
from scheduling.specs.queues import PRIORITIES
from scheduling.specs.renames import Renames
from scheduling.specs.steps.directory_sync import ADMINISTRATORS_ONLY, DirectorySyncStep


def save_operation(
    project: Project,
    spec: OperationSpec,
    *,
    by: Actor,
    operation: Operation | None = None,
    renames: Renames | None = None,
) -> Operation:
    """Creates an operation, or gives `operation` a new revision."""
    with (
        about(Operation, spec.name),
        changing(by, role=Role.EDITOR, within=operation or project) as change,
    ):
        row = change.current(operation) if operation else Operation(project=change.current(project))
        revise(change, row, spec, renames or Renames())
    return row


def revise(change: Change, row: Operation, spec: OperationSpec, renames: Renames) -> None:
    """Its jobs, and the operations that run it, follow what has been renamed."""
    wishes, old_name = [(row, spec)], row.name
    if row.pk and (row.name != spec.name or renames.settings or renames.profiles):
        for parent in parents_in(row.project_id).exclude(pk=row.pk):
            data = renames.in_parent(parent.spec.dump(), row.name, spec.name)
            wishes.append((parent, OperationSpec.parse(data)))
    put_operations(change, wishes)
    if renames.settings or renames.profiles:
        jobs = row.jobs.select_related("operation", "schedule", "environment")
        followed = [(job, JobSpec.parse(renames.in_request(job.spec.dump()))) for job in jobs]
        put_jobs(change, row.project, followed)
    if old_name and old_name != spec.name:
        put_jobs(change, row.project, following_anew(row.project_id, old_name, spec.name))


def copy_operation(operation: Operation, *, by: Actor) -> Operation:
    """The copy has no jobs, so nothing starts to run twice."""
    with changing(by, role=Role.EDITOR, within=operation) as change:
        original = change.current(operation)
        [name] = free_names(original.project.operations.all(), [f"{original.name} copy"])
        copy = Operation(project=original.project)
        put_operations(change, [(copy, OperationSpec.take(original.spec, name=name))])
    return copy


def delete_operation(operation: Operation, *, by: Actor) -> None:
    """Deletes its jobs too, and cancels its waiting runs. Running ones go on."""
    with changing(by, role=Role.EDITOR, within=operation) as change:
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
    steps = (step for row in changed for _, step in specs[row.name].every_step())
    if not change.by_administrator and any(isinstance(step, DirectorySyncStep) for step in steps):
        raise Denied(ADMINISTRATORS_ONLY)
    children = {row.name: _children(specs[row.name]) for row in changed}
    ids = {}
    if named := {name for names in children.values() for name in names}:
        siblings = Operation.objects.filter(project=changed[0].project_id, name__in=sql.each(named))
        ids = dict(siblings.values_list("name", "pk"))
    ids_of = cache(lambda names: json.dumps({name: ids.get(name) for name in names}))
    revisions = [
        {
            "operation_id": row.pk,
            "number": row.revision_number,
            "definition": row.definition,
            **_policy_columns(specs[row.name]),
            "children": ids_of(children[row.name]),
            "by_administrator": change.by_administrator,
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
    rows = list(operations)
    require_nothing_deployed_changed(change.actor, operations=[row.pk for row in rows])
    change.remove(rows)
    change.touched.values.update(row.project_id for row in rows)  # another may still run one


def retention_columns(retention: Retention) -> dict[str, Any]:
    return {"keep_runs": retention.runs, "keep_logs": retention.logs}


def rehearse_operation(spec: OperationSpec) -> None:
    """Works out, without the database, what saving it will ask. Call it while `remembering`."""
    _children(spec)
    _policy_columns(spec)
    demands_of(stored(OperationSpec, text_of(spec)))


@remembered
def _children(spec: OperationSpec) -> tuple[str, ...]:
    return tuple(sorted(spec.children))


@remembered
def _policy_columns(spec: OperationSpec) -> dict[str, Any]:
    return {
        "overlap": spec.overlap,
        "starting_deadline": spec.starting_deadline,
        "queue": spec.queue,
        "placement": spec.column(),
        "priority": PRIORITIES[spec.priority],
        "retry": spec.retry.to_json() if spec.retry else "",
    }
