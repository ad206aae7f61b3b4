"""A chain may follow only operations that exist, and never lead back to itself."""

from collections import defaultdict
from collections.abc import Collection
from graphlib import CycleError, TopologicalSorter

from scheduling.actions.deployment import Touched
from scheduling.engine import sql
from scheduling.models import Deployment, Job, Operation
from scheduling.shapes import Invalid, stored, suggestion
from scheduling.specs import JobSpec, RunRequest
from scheduling.specs.chain import Chain

_CHAINED = '"after":{'


def chained_jobs(project_ids: Collection[int]) -> list[Job]:
    """As saved, or as deployed."""
    jobs = Job.objects.filter(project__in=sql.each(project_ids))
    either = jobs.filter(definition__contains=_CHAINED) | jobs.filter(chained=True)
    return list(either.select_related("operation", "schedule", "environment", "plan"))


def require_sound_chains(project_ids: Collection[int], touched: Touched) -> None:
    by_place = defaultdict(list)
    for job in chained_jobs(project_ids):
        by_place[job.project_id, job.environment_id].append(job)
    for (project_id, environment_id), jobs in by_place.items():
        operations = Operation.objects.filter(project=project_id)
        names = dict(operations.values_list("pk", "name"))
        pins = Deployment.objects.filter(operation__in=operations, environment=environment_id)
        calls = {
            names[pk]: {names[child] for child in children.values() if child in names}
            for pk, children in pins.values_list("operation", "revision__children")
            if children
        }
        saved = {job: job.definition for job in jobs}
        in_force = {job: job.plan.request for job in jobs if job.plan}
        for requests in (saved, in_force):
            _check(requests, set(names.values()), calls, touched)


def _check(
    requests: dict[Job, str], names: set[str], calls: dict[str, set[str]], touched: Touched
) -> None:
    # Each operation, with those whose ending may start it.
    causes: dict[str, set[str]] = defaultdict(set)
    for job, request in requests.items():
        chain = stored(RunRequest, request).after
        for name in chain.operations if chain else ():
            if name not in names:
                hint = suggestion(name, names)
                raise _fault(job, touched, f"There is no operation “{name}” to follow.{hint}")
            causes[job.operation.name].add(name)
    for parent, children in calls.items():
        for child in children:
            causes[child].add(parent)
    try:
        TopologicalSorter(causes).prepare()
    except CycleError as error:
        loop = error.args[1]
        culprits = [job for job in requests if job.operation.name in loop]
        if culprit := max(culprits, key=lambda job: job.pk in touched.jobs, default=None):
            raise _fault(culprit, touched, f"This would make a loop: {' → '.join(loop)}.") from None


def _fault(job: Job, touched: Touched, message: str) -> Invalid:
    if job.pk in touched.jobs:
        return Invalid.at("jobs", job.name, "after", "operations", message=message)
    return Invalid.at(message=f"The job “{job}” starts after other operations. {message}")


def following_anew(project_id: int, old_name: str, new_name: str) -> list[tuple[Job, JobSpec]]:
    """The jobs that follow an operation which has been renamed."""
    wishes = []
    for job in chained_jobs([project_id]):
        if (chain := job.spec.after) and old_name in chain.operations:
            names = tuple(new_name if name == old_name else name for name in chain.operations)
            wishes.append((job, JobSpec.take(job.spec, after=Chain.take(chain, operations=names))))
    return wishes
