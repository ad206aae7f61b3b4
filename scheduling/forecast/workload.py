"""Reads all that a forecast starts from, in a fixed number of queries."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, FilteredRelation, Q, QuerySet, TextField
from django.db.models.functions import Coalesce

from scheduling.engine import sql
from scheduling.engine.followers import read_followers
from scheduling.engine.live_runs import read_live
from scheduling.engine.muster import first_in_line
from scheduling.engine.pauses import Pauses
from scheduling.engine.queues import QueueKey
from scheduling.engine.usual import epoch, usual_durations, usual_durations_of_operations
from scheduling.forecast.work import UNKNOWN_SECONDS, Played, Work
from scheduling.models import Agent, AgentGroup, Cue, Job, Origin, Queue, Run, RunState
from scheduling.models.runs import LIVE_STATES
from scheduling.shapes import stored
from scheduling.specs import RunRequest

_MOST_LIVE = 10_000


class Capacity(NamedTuple):
    group: AgentGroup
    # The slots of each agent that is taking work, by its id.
    agents: dict[int, int]

    @property
    def slots(self) -> int:
        return sum(self.agents.values())

    def agent_for(self, pinned_id: int | None, on_primary: bool) -> int | None:
        return first_in_line(self.group.primary_id, self.agents) if on_primary else pinned_id


@dataclass
class Workload:
    capacities: dict[int, Capacity]
    widths: dict[QueueKey, int]
    jobs: dict[int, Work] = field(default_factory=dict)
    live: list[Played] = field(default_factory=list)
    # The jobs that follow others' success, with the ids of the operations that each follows.
    chains: dict[Work, set[int]] = field(default_factory=dict)
    # The coming time of each `after_end` copy, with its number.
    copies: list[tuple[Work, int, float]] = field(default_factory=list)
    # The ids of the jobs that have no usual duration.
    unknown: set[int] = field(default_factory=set)

    def pauses(self, start: datetime, end: datetime) -> Pauses:
        return Pauses(list(self.jobs.values()), start, end)


def with_deployment(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """Adds `pin`, the deployment of the job's operation, and `line`, the name of its queue."""
    here = Q(operation__deployments__environment=F("environment"))
    pinned = jobs.alias(pin=FilteredRelation("operation__deployments", condition=here))
    names = "plan__queue", "pin__revision__queue", "project__queue"
    return pinned.alias(line=Coalesce(*names, output_field=TextField()))


def read_workload(now: datetime) -> Workload:
    capacities = {group.pk: Capacity(group, {}) for group in AgentGroup.objects.order_by("name")}
    for pk, group_id, slots in Agent.objects.working(now).values_list("pk", "group", "capacity"):
        capacities[group_id].agents[pk] = slots
    queues = Queue.objects.values_list("pk", "width", "name", "project", "environment")
    keys = {row[0]: QueueKey(*row[2:]) for row in queues}
    workload = Workload(capacities, {keys[row[0]]: row[1] for row in queues})
    _read_jobs(workload)
    _read_live(workload, keys)
    for follower in read_followers(Job.objects.all()):
        if follower.chain.on != "failure" and (work := workload.jobs.get(follower.job.pk)):
            workload.chains[work] = set(follower.followed)
    armed = Cue.objects.filter(kind=Cue.Kind.AFTER_END, due_at__isnull=False)
    for job_id, copy, due in armed.values_list("job", "copy", epoch("due_at")):
        if work := workload.jobs.get(job_id):
            workload.copies.append((work, copy, due))
    return workload


def _read_jobs(workload: Workload) -> None:
    jobs = with_deployment(Job.objects.filter(plan__isnull=False, problem=""))
    rows = (
        jobs.annotate(queue=F("line"))
        .order_by("pk")
        .values_list(
            *("pk", "project", "operation", "environment", "plan__schedule", "plan__agent_group"),
            *("plan__pinned_agent", "plan__on_primary", "queue", "pin__revision__overlap"),
            Coalesce("plan__priority", "pin__revision__priority"),
            *(
                "pin__revision__starting_deadline",
                "plan__request",
                "plan__timing_json",
                "plan__moves",
            ),
            epoch("next_due_at"),
        )
    )
    for pk, project, operation, environment, schedule, group, *rest in rows:
        pinned, on_primary, queue, overlap, priority, deadline, request, timing, moves, due = rest
        with suppress(ValueError):  # the plan pass sets such a job aside
            workload.jobs[pk] = Work(
                *(pk, project, operation, environment, schedule, group),
                agent_id=workload.capacities[group].agent_for(pinned, on_primary),
                queue=QueueKey.of(queue, project, environment) if queue else None,
                overlap=overlap,
                priority=priority or 0,
                deadline=stored(RunRequest, request).starting_deadline or deadline,
                timing_json=timing,
                moves=moves,
                next_due=due,
            )
    usual = usual_durations(workload.jobs)
    new = [work for pk, work in workload.jobs.items() if pk not in usual]
    borrowed = usual_durations_of_operations({work.operation_id for work in new})
    for pk, work in workload.jobs.items():
        if (duration := usual.get(pk, borrowed.get(work.operation_id))) is None:
            workload.unknown.add(pk)
        else:
            work.seconds = duration.total_seconds()


def _read_live(workload: Workload, queues: dict[int, QueueKey]) -> None:
    # A child works in its parent's time, and in the slot that the parent gave up.
    live = Run.objects.filter(state__in=LIVE_STATES).exclude(origin=Origin.CHILD)
    columns = live.order_by("state", "pk").values_list(
        "pk", "admitted", "pinned_agent", "on_primary"
    )
    extras = {row[0]: row[1:] for row in columns[:_MOST_LIVE]}
    runs = read_live(live.filter(pk__in=sql.each(extras)))
    jobless = {run.operation_id for run in runs if run.job_id not in workload.jobs}
    usual = usual_durations_of_operations(jobless)
    for run in runs:
        is_admitted, pinned, on_primary = extras[run.id]
        if (work := workload.jobs.get(run.job_id or 0)) is None:
            duration = usual.get(run.operation_id)
            named = run.named_queue and QueueKey.of(
                run.named_queue, run.project_id, run.environment_id
            )
            work = Work(
                *(run.job_id, run.project_id, run.operation_id, run.environment_id),
                *(run.schedule_id, run.agent_group_id),
                agent_id=workload.capacities[run.agent_group_id].agent_for(pinned, on_primary),
                queue=queues.get(run.queue_id or 0, named or None),
                overlap=run.overlap,
                priority=run.priority or run.named_priority,
                seconds=UNKNOWN_SECONDS if duration is None else duration.total_seconds(),
            )
        run.priority = work.priority
        played = Played(run.id, work, run.due_at.timestamp(), run.origin, run.copy, live=run)
        played.is_admitted = is_admitted
        if run.state == RunState.RUNNING and run.started_at:
            played.start = run.started_at.timestamp()
        workload.live.append(played)
