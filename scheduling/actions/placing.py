"""Keeps plans in step with where their jobs run, and projects within the groups granted to them."""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from itertools import islice

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery

from scheduling.actions.deployment import Touched
from scheduling.actions.references import References
from scheduling.engine import sql
from scheduling.engine.places import Place, Places, deployed_placement
from scheduling.engine.replan import refresh
from scheduling.models import Agent, AgentGroup, Deployment, Job, Revision, Run
from scheduling.shapes import Invalid, Problem, stored
from scheduling.specs import RunRequest
from scheduling.specs.placement import Placement

_MOST_PROBLEMS = 20


class Grants(Places):
    @cached_property
    def _granted(self) -> set[tuple[int, int]]:
        return set(AgentGroup.projects.through.objects.values_list("agentgroup", "project"))

    def refusal(self, group_id: int, project_id: int) -> str:
        group = self.groups[group_id]
        if group.all_projects or (group_id, project_id) in self._granted:
            return ""
        return (
            f"The agent group “{group}” is not granted to the project. An administrator grants it."
        )

    def faults(self, wish: Placement, project_id: int) -> Iterator[Problem]:
        key, name = ("agent", wish.agent) if wish.agent else ("agent_group", wish.agent_group)
        if name is None:
            return
        place = self.follow(wish, Place(0))
        if not place.agent_group_id:
            rows = Agent.objects.all() if wish.agent else AgentGroup.objects.all()
            try:
                References(rows, ()).get(name, key)
            except Invalid as error:
                yield from error.problems
        elif refusal := self.refusal(place.agent_group_id, project_id):
            yield Problem((key,), refusal)


def granted_place(run: Run) -> Place:
    """Of a run that a person asks for, which no save has checked."""
    grants = Grants()
    usual = Place(run.environment.agent_group_id)
    place = grants.choose(run.request, run.revision.placement, usual)
    if refusal := grants.refusal(place.agent_group_id, run.project_id):
        raise Invalid.at(message=refusal)
    return place


def settle_places(touched: Touched, now: datetime) -> None:
    """Call it once the change has been deployed where that is automatic."""
    if not (touched.operations or touched.jobs or touched.places):
        return
    jobs, revisions = Job.objects.all(), Revision.objects.filter(operation__deleted_at=None)
    if touched.places:
        refresh(jobs, now)
    else:
        operations = Q(operation__in=sql.each(touched.operations))
        if touched.operations:
            refresh(placed_by_choice(jobs.filter(operations)), now)
        jobs = jobs.filter(operations | Q(pk__in=sql.each(touched.jobs)))
        revisions = revisions.filter(operations)
    is_deployed = Exists(
        Deployment.objects.filter(operation=OuterRef("operation"), revision=OuterRef("pk"))
    )
    revisions = revisions.filter(Q(number=F("operation__revision_number")) | is_deployed).exclude(
        placement=""
    )
    if problems := list(islice(_faults(revisions, jobs, touched), _MOST_PROBLEMS)):
        raise Invalid(*problems)


def placed_by_choice(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """The others run in their environment's group, and go on doing so."""
    return jobs.alias(asked=deployed_placement()).filter(
        Q(asked__gt="")
        | Q(plan__pinned_agent__isnull=False)
        | Q(plan__on_primary=True)
        | ~Q(plan__agent_group=F("environment__agent_group"))
    )


def _faults(
    revisions: QuerySet[Revision], jobs: QuerySet[Job], touched: Touched
) -> Iterator[Problem]:
    grants = Grants()
    for operation, name, project, project_name, placement in revisions.values_list(
        "operation",
        "operation__name",
        "operation__project",
        "operation__project__name",
        "placement",
    ):
        for fault in grants.faults(stored(Placement, placement), project):
            if operation in touched.operations:
                yield fault.under("operations", name)
            else:
                yield _blocked("operation", name, project_name, fault.message)
    rows = jobs.values_list(
        *("pk", "name", "project", "project__name", "definition"),
        *("environment__agent_group", "plan__agent_group"),
        _saved_placement(),
    )
    for pk, name, project, project_name, request, usual, in_force, placement in rows:
        if pk in touched.jobs and (
            own := list(grants.faults(stored(RunRequest, request), project))
        ):
            yield from (fault.under("jobs", name) for fault in own)
            continue
        wanted = grants.choose(request, placement, Place(usual)).agent_group_id
        for group in {wanted, in_force or wanted}:
            if refusal := grants.refusal(group, project):
                yield _blocked("job", name, project_name, refusal)


def _saved_placement() -> Subquery:
    latest = Revision.objects.filter(
        operation=OuterRef("operation"), number=OuterRef("operation__revision_number")
    )
    return Subquery(latest.values("placement"))


def _blocked(kind: str, name: str, project: str, cause: str) -> Problem:
    return Problem((), f"The {kind} “{name}” of “{project}” could not run. {cause}")
