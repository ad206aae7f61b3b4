from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from django.db.models import QuerySet

from scheduling.actions.actor import Actor
from scheduling.actions.alert_targets import AlertTargets
from scheduling.actions.anchors import begin_unused
from scheduling.actions.change import Change, Edit, about, changing, free_names, place_of
from scheduling.actions.moves import prepare_moves
from scheduling.actions.references import References
from scheduling.actions.restrictions import require_nothing_deployed_changed
from scheduling.actions.runs import cancel_waiting
from scheduling.engine import sql
from scheduling.engine.replan import record_overdue, retire
from scheduling.models import Environment, Job, Operation, Project, Role, Run, Schedule
from scheduling.shapes import Invalid, Path, Problem, remembered, text_of
from scheduling.specs import JobSpec, RunRequest
from scheduling.specs.alerts import JobAlerts
from scheduling.specs.batch import Batch
from scheduling.specs.tags import spaced


def save_job(project: Project, spec: JobSpec, *, by: Actor, job: Job | None = None) -> Job:
    """Creates a job, or changes `job`."""
    with about(Job, spec.name), changing(by, role=Role.EDITOR, within=job or project) as change:
        row = change.current(job) if job else Job(project=change.current(project))
        put_jobs(change, project, [(row, spec)])
    return Job.objects.get(pk=row.pk)


def assign(
    project: Project, pairs: Sequence[tuple[Operation, Schedule]], *, by: Actor
) -> list[Job]:
    """Puts each operation on its schedule, as a job named after both, unless it is on it."""
    with changing(by, role=Role.EDITOR, within=project) as change:
        return add_jobs(change, change.current(project), pairs)


def assign_batch(schedule: Schedule, batch: Batch, *, by: Actor) -> list[Job]:
    """As `assign`, each with its own request. An operation may be there twice, but not alike."""
    names: list[str] = []
    # Outermost, since a change checks its jobs as it ends.
    with _placed_in_batch(names), changing(by, role=Role.EDITOR, within=schedule) as change:
        schedule = change.current(schedule)
        project, picks = schedule.project, batch.operations
        environment = References(Environment.objects.all()).get(batch.environment, "environment")
        there = schedule.jobs.filter(environment=environment)
        taken = set(there.values_list("operation__name", "definition"))
        names += _names_for(project, [(pick.operation, schedule.name) for pick in picks])
        wishes = []
        for index, (name, pick) in enumerate(zip(names, picks, strict=True)):
            if (twin := (pick.operation, RunRequest.take(pick).to_json())) in taken:
                message = "It is on this schedule already, with the same values and arguments."
                raise Invalid.at("operations", index, message=message)
            taken.add(twin)
            links = {"schedule": schedule.name, "environment": environment.name}
            wishes.append((Job(project=project), JobSpec.take(pick, name=name, **links)))
        put_jobs(change, project, wishes)
    return [row for row, _ in wishes]


def delete_jobs(job_ids: Collection[int], *, by: Actor) -> int:
    """Cancels their waiting runs too. Their operations and schedules stay."""
    jobs = by.visible(Job.objects.filter(pk__in=sql.each(job_ids)))
    if (first := jobs.first()) is None:
        return 0
    with changing(by, role=Role.EDITOR, within=first) as change:
        return remove_jobs(change, jobs)


def add_jobs(
    change: Change, project: Project, pairs: Sequence[tuple[Operation, Schedule]]
) -> list[Job]:
    if not pairs:
        return []
    assigned = set(project.jobs.values_list("operation", "schedule"))
    new = [(o, s) for o, s in dict.fromkeys(pairs) if (o.pk, s.pk) not in assigned]
    names = _names_for(project, [(o.name, s.name) for o, s in new])
    wishes = [
        (Job(project=project), JobSpec(name=name, operation=operation.name, schedule=schedule.name))
        for name, (operation, schedule) in zip(names, new, strict=True)
    ]
    put_jobs(change, project, wishes)
    return [row for row, _ in wishes]


def put_jobs(change: Change, project: Project, wishes: Sequence[tuple[Job, JobSpec]]) -> None:
    if not wishes:
        return
    operations = References(
        project.operations.all(),
        {spec.operation for _, spec in wishes},
        change.created(Operation, project),
    )
    schedules = References(
        project.schedules.all(),
        {spec.schedule or "" for _, spec in wishes},
        change.created(Schedule, project),
    )
    environments = References(Environment.objects.all())
    targets = AlertTargets(project)
    edits = []
    for row, spec in wishes:
        with Invalid.under(*place_of(Job, spec.name)):
            targets.require(spec.alerts)
            columns = {
                **_own_columns(spec),
                "operation": operations.get(spec.operation, "operation"),
                "schedule": schedules.get(spec.schedule, "schedule") if spec.schedule else None,
                "environment": environments.get(spec.environment, "environment"),
            }
        edits.append(Edit(row, spec, columns))
    # Times that have come belong to the job as it was.
    if saved := [row.pk for row, _ in wishes if row.pk]:
        record_overdue(Job.objects.filter(pk__in=sql.each(saved)), change.now)
    prepare_moves(edits, change.now)
    begin_unused(change, {each.pk for edit in edits if (each := edit.columns["schedule"])})
    change.store(edits)
    change.touched.jobs.update(row.pk for row, _ in wishes)


def remove_jobs(change: Change, jobs: QuerySet[Job]) -> int:
    rows = list(jobs)
    ids = [job.pk for job in rows]
    require_nothing_deployed_changed(change.actor, jobs=ids)
    retire(ids, change.now)
    cancel_waiting(change, Run.objects.filter(job__in=sql.each(ids)), "deleted its job")
    change.remove(rows)
    return len(rows)


def rehearse_job(spec: JobSpec) -> None:
    """Works out, without the database, what saving it will ask. Call it while `remembering`."""
    text_of(spec)
    _own_columns(spec)


@remembered
def _own_columns(spec: JobSpec) -> dict[str, str]:
    return {
        "alerts": JobAlerts.take(spec).to_json(),
        "tags": spaced(*spec.tags),
        "definition": text_of(RunRequest.take(spec)),
    }


def _names_for(project: Project, pairs: Sequence[tuple[str, str]]) -> list[str]:
    wishes = [f"{operation} ({schedule})" for operation, schedule in pairs]
    return free_names(project.jobs.all(), wishes)


@contextmanager
def _placed_in_batch(names: Sequence[str]) -> Iterator[None]:
    try:
        yield
    except Invalid as error:
        rows: dict[Path, Path] = {place_of(Job, n): ("operations", i) for i, n in enumerate(names)}
        problems = [
            Problem(rows.get(p.path[:2], p.path[:2]) + p.path[2:], p.message)
            for p in error.problems
        ]
        raise Invalid(*problems) from None
