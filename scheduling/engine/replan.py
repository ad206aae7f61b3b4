"""Works out which jobs need new plans, and what those say."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

from django.db.models import F, QuerySet

from scheduling.engine import sql
from scheduling.engine.moves import moves_of
from scheduling.engine.new_plans import NewPlan, put_in_force
from scheduling.engine.places import Place, Places, deployed_placement
from scheduling.engine.plan import plan
from scheduling.models import Calendar, Cue, Job, Organisation, Plan, Schedule, ZoneSource
from scheduling.recurrence import Calendar as Days
from scheduling.recurrence import Recurrence, Timing, rules_version
from scheduling.recurrence.moved import timing_of
from scheduling.shapes import part_of, remembered, stored, text_of
from scheduling.specs import CalendarSpec, ScheduleSpec

# A job keeps its plan while these stay the same.
_COLUMNS = (
    *("schedule_id", "calendar_id", "request", "timing_json", "moves"),
    *("schedule_timezone", "zone_source", *Place._fields),
)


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
        return cls.of_definition(
            schedule.pk, schedule.definition, schedule.calendar, schedule.anchor
        )

    @classmethod
    def of_definition(
        cls, schedule_id: int, definition: str, calendar: Calendar | None, anchor: datetime | None
    ) -> "Terms":
        spec = stored(ScheduleSpec, definition)
        return cls(schedule_id, spec, spec.timezone or "", calendar, anchor)

    @classmethod
    def of_plan(cls, plan: Plan) -> "Terms":
        timing = plan.timing
        return cls(plan.schedule_id, timing, plan.schedule_timezone, plan.calendar, timing.anchor)

    def timing(self, override: str, group_zone: str) -> tuple[Timing, ZoneSource]:
        zone, source = choose_zone(override, self.timezone, group_zone)
        days = self.calendar.definition if self.calendar else ""
        return _timing(part_of(self.recurrence, Recurrence), zone, days, self.anchor), source


@remembered
def _timing(recurrence: Recurrence, zone: str, calendar: str, anchor: datetime | None) -> Timing:
    days = stored(CalendarSpec, calendar).calendar() if calendar else Days()
    return Timing.take(recurrence, timezone=zone, calendar=days, anchor=anchor)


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


def replan(wishes: Mapping[int, tuple[Terms, str]], now: datetime, *, afresh: bool = False) -> int:
    """Gives each job, by id, its terms and request, unless they are in force already.

    Call it under the lock. `afresh` works out the next time even for an unchanged plan.
    Returns how many jobs were replanned.
    """
    if not wishes:
        return 0
    selected = Job.objects.filter(pk__in=sql.each(wishes))
    record_overdue(selected, now)
    facts_of, moves = _Facts(), moves_of(wishes, now)
    rows = selected.values_list(
        *("pk", "version", "last_due_at", "problem", "environment__agent_group"),
        deployed_placement(),
        *(f"plan__{column}" for column in _COLUMNS),
    )
    changed = []
    for pk, version, last_due_at, problem, group, asked, *in_force in rows:
        facts, timing = facts_of(*wishes[pk], asked, group, moves.get(pk, ""))
        if afresh or problem or list(facts.values()) != in_force:
            # Later than the last even if the clock has gone back.
            changed.append(NewPlan(pk, version, facts, timing, max(now, last_due_at or now)))
    put_in_force(changed, now)
    return len(changed)


class _Facts:
    """Works out a plan's `_COLUMNS`, once for all jobs that are alike."""

    def __init__(self) -> None:
        self._override, self._places = Organisation.get().timezone, Places()
        self._place = cache(self._choose)
        self._known: dict[tuple[object, ...], tuple[dict[str, Any], Timing]] = {}

    def __call__(
        self, terms: Terms, request: str, asked: str | None, group: int, moves: str
    ) -> tuple[dict[str, Any], Timing]:
        if (key := (terms, request, asked, group, moves)) not in self._known:
            place, zone = self._place(request, asked, group)
            timing, source = terms.timing(self._override, zone)
            text, calendar = text_of(timing), terms.calendar.pk if terms.calendar else None
            own = terms.schedule_id, calendar, request, text, moves, terms.timezone, source
            facts = dict(zip(_COLUMNS, (*own, *place), strict=True))
            self._known[key] = facts, timing_of(text, moves) if moves else timing
        return self._known[key]

    def _choose(self, request: str, asked: str | None, group: int) -> tuple[Place, str]:
        place = self._places.choose(request, asked, Place(group))
        return place, self._places.zone(place)


def refresh(jobs: QuerySet[Job], now: datetime, *, afresh: bool = False) -> int:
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
    with sql.edit_lock():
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
