"""Puts new plans in force. The only writer of a job's timing besides the plan pass."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, QuerySet

from scheduling.changes import Topic, announce
from scheduling.engine import cues, sql
from scheduling.engine.missed import TICK
from scheduling.engine.moves import moves_of
from scheduling.engine.places import Place, Places, deployed_placement
from scheduling.engine.plan import plan
from scheduling.engine.queues import plan_columns
from scheduling.models import Calendar, Cue, Job, Organisation, Plan, Schedule, ZoneSource
from scheduling.recurrence import Calendar as Days
from scheduling.recurrence import Recurrence, Timing, rules_version


@dataclass(frozen=True, eq=False)
class Terms:
    """A schedule as a job is to follow it, before zone and calendar are looked up."""

    schedule_id: int | None
    recurrence: Recurrence
    timezone: str
    calendar: Calendar | None
    anchor: datetime | None

    @classmethod
    def of_schedule(cls, schedule: Schedule | None) -> "Terms":
        if schedule is None:
            return cls(None, Recurrence.model_construct(triggers=()), "", None, None)
        spec = schedule.spec
        return cls(schedule.pk, spec, spec.timezone or "", schedule.calendar, schedule.anchor)

    @classmethod
    def of_plan(cls, plan: Plan) -> "Terms":
        timing = plan.timing
        return cls(plan.schedule_id, timing, plan.schedule_timezone, plan.calendar, timing.anchor)

    def timing(self, override: str, group_zone: str) -> tuple[Timing, ZoneSource]:
        zone, source = choose_zone(override, self.timezone, group_zone)
        days = self.calendar.spec.calendar() if self.calendar else Days()
        return Timing.take(
            self.recurrence, timezone=zone, calendar=days, anchor=self.anchor
        ), source


def choose_zone(override: str, schedule_zone: str, group_zone: str) -> tuple[str, ZoneSource]:
    if override:
        return override, ZoneSource.ORGANISATION
    if schedule_zone:
        return schedule_zone, ZoneSource.SCHEDULE
    return group_zone, ZoneSource.AGENT_GROUP


def record_overdue(jobs: QuerySet[Job], now: datetime) -> None:
    """Accounts for times that have come under the plans that are about to end."""
    while plan(now, jobs):
        pass


def replan(
    wishes: Mapping[int, tuple[Terms, str]], now: datetime, *, afresh: bool = False
) -> list[Job]:
    """Gives each job, by id, its terms and request, unless they are in force already.

    Call it under the lock. `afresh` works out the next time even for an unchanged plan.
    Returns the jobs that were replanned.
    """
    if not wishes:
        return []
    selected = Job.objects.filter(pk__in=sql.each(wishes))
    record_overdue(selected, now)
    override, moves = Organisation.get().timezone, moves_of(wishes, now)
    resolved: dict[tuple[Terms, str], tuple[Timing, str, ZoneSource]] = {}
    changed: list[tuple[Job, Plan, Timing]] = []
    places = Places()
    for job in selected.select_related("plan", "environment").annotate(asked=deployed_placement()):
        terms, request = wishes[job.pk]
        place = places.choose(request, job.asked, Place(job.environment.agent_group_id))
        key = terms, places.zone(place)
        if key not in resolved:
            timing, source = terms.timing(override, key[1])
            resolved[key] = timing, timing.to_json(), source
        timing, timing_json, source = resolved[key]
        facts = {
            "schedule_id": terms.schedule_id,
            "calendar_id": terms.calendar.pk if terms.calendar else None,
            "request": request,
            "timing_json": timing_json,
            "moves": moves.get(job.pk, ""),
            "schedule_timezone": terms.timezone,
            "zone_source": source,
            **place._asdict(),
        }
        if afresh or job.problem or not job.plan or not facts.items() <= vars(job.plan).items():
            plan = Plan(job_id=job.pk, since=now, **facts, **plan_columns(request))
            changed.append((job, plan, plan.timing if plan.moves else timing))
    _put_in_force(changed, now)
    return [job for job, _, _ in changed]


def refresh(jobs: QuerySet[Job], now: datetime, *, afresh: bool = False) -> list[Job]:
    """Replans after a change of zone or calendar, with the schedule that is in force."""
    wishes = {}
    for job in jobs.filter(problem="", plan__isnull=False).select_related("plan__calendar"):
        assert job.plan is not None
        try:
            wishes[job.pk] = Terms.of_plan(job.plan), job.plan.request
        except ValueError:  # the plan pass sets such a job aside
            continue
    return replan(wishes, now, afresh=afresh)


def follow_installed_rules(now: datetime) -> None:
    """Replans everything when the installed zone or holiday data has changed."""
    with sql.engine_lock():
        version = rules_version()
        if Organisation.objects.exclude(rules_version=version).update(rules_version=version):
            refresh(Job.objects.all(), now, afresh=True)


def retire(job_ids: Collection[int], now: datetime) -> None:
    """Ends the jobs' plans. Call it under the lock."""
    jobs = Job.with_deleted.filter(pk__in=sql.each(job_ids))
    record_overdue(jobs, now)
    Cue.objects.filter(job__in=jobs).delete()
    Plan.objects.filter(pk__in=jobs.values("plan")).update(until=now)
    jobs.update(next_due_at=None, version=F("version") + 1)


def _put_in_force(changed: list[tuple[Job, Plan, Timing]], now: datetime) -> None:
    if not changed:
        return
    sql.save([plan for _, plan, _ in changed])
    earlier: dict[int, dict[tuple[str, int], Cue]] = defaultdict(dict)
    for cue in Cue.objects.filter(job__in=sql.each([job.pk for job, _, _ in changed])):
        earlier[cue.job_id][cue.kind, cue.copy] = cue
    kept: list[Cue] = []
    next_times: dict[tuple[str, str, datetime], datetime | None] = {}
    for job, new_plan, timing in changed:
        # Later than the last even if the clock has gone back.
        after = max(now, job.last_due_at or now)
        key = new_plan.timing_json, new_plan.moves, after
        if key not in next_times:
            next_times[key] = timing.next_after(after)
        own = []
        for kind, copy in cues.wanted(timing):
            cue = earlier[job.pk].pop((kind, copy), Cue(job_id=job.pk, kind=kind, copy=copy))
            own.append(_restarted(cue, timing, after))
        kept += own
        coming = filter(None, [next_times[key], *(cue.due_at for cue in own)])
        job.plan, job.next_due_at, job.problem = new_plan, min(coming, default=None), ""
        job.chained = job.chain is not None
        job.version += 1
    columns = ["plan_id", "next_due_at", "problem", "chained", "version"]
    sql.save([job for job, _, _ in changed], columns)
    sql.save(kept)
    unwanted = [cue.pk for left in earlier.values() for cue in left.values()]
    Cue.objects.filter(pk__in=sql.each(unwanted)).delete()
    announce(Topic.PLANNING)


def _restarted(cue: Cue, timing: Timing, after: datetime) -> Cue:
    cue.due_at, cue.problem, cue.booted = None, "", ""
    if cue.kind == Cue.Kind.SQL:
        cue.ask_at = after
    elif cue.kind == Cue.Kind.AFTER_END and cue.fired_at is None:
        cue.due_at = timing.next_allowed(after + TICK)
    return cue
