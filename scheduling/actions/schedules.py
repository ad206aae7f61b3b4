from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import date, datetime

from django.db.models import QuerySet

from scheduling.actions.actor import Actor
from scheduling.actions.anchors import anchor_for
from scheduling.actions.change import Change, Edit, about, changing, place_of
from scheduling.actions.connection_uses import require_known_connection
from scheduling.actions.jobs import add_jobs, remove_jobs
from scheduling.actions.references import References
from scheduling.engine.new_plans import first_time
from scheduling.engine.replan import Terms, choose_zone
from scheduling.models import (
    Calendar,
    Environment,
    Job,
    Operation,
    Organisation,
    Project,
    Role,
    Schedule,
)
from scheduling.recurrence import Timing, zone
from scheduling.recurrence.triggers.once import Once
from scheduling.shapes import Invalid, remembered, text_of, varied
from scheduling.specs import ScheduleSpec
from scheduling.specs.job import DEFAULT_ENVIRONMENT


def save_schedule(
    project: Project,
    spec: ScheduleSpec,
    *,
    by: Actor,
    schedule: Schedule | None = None,
    assign_to: Collection[Operation] = (),
) -> Schedule:
    """Creates a schedule, or changes `schedule` and replans its jobs."""
    with (
        changing(by, role=Role.EDITOR, within=schedule or project) as change,
        about(Schedule, spec.name),
    ):
        row = change.current(schedule) if schedule else Schedule(project=change.current(project))
        put_schedules(change, project, [(row, spec)])
        add_jobs(change, project, [(operation, row) for operation in assign_to])
    return row


def delete_schedule(schedule: Schedule, *, by: Actor) -> None:
    """Deletes its jobs too. Their operations stay."""
    with changing(by, role=Role.EDITOR, within=schedule) as change:
        remove_schedules(change, Schedule.objects.filter(pk=schedule.pk))


class Drafts:
    """Completes and checks schedules as saving does. An editor's preview uses it too."""

    def __init__(self, project: Project | None, now: datetime) -> None:
        self._project, self._now = project, now
        self._calendars = References(Calendar.objects.filter(project=project))
        self._override = Organisation.get().timezone
        environments = Environment.objects.select_related("agent_group")
        self._group_zone = environments.get(name=DEFAULT_ENVIRONMENT).agent_group.timezone

    def terms(self, spec: ScheduleSpec, saved: Schedule | None = None) -> Terms:
        """Raises `Invalid` for a schedule that could never fire."""
        earlier = saved.spec if saved and saved.pk else None
        calendar = self._calendars.get(spec.calendar, "calendar") if spec.calendar else None
        terms = self._completed(spec, saved, calendar)
        if terms.recurrence != earlier:
            timing = self.timing(terms)
            _check(timing, now=self._now)
            require_known_connection(self._project, timing)
            # A file that dates a new schedule from the past restores it, spent times included.
            if earlier or not (spec.start_date and spec.start_date < self._today(spec)):
                self._require_future(timing, earlier)
        return terms

    def rehearse(self, spec: ScheduleSpec, saved: Schedule, calendar: Calendar | None) -> None:
        """Works out what saving it and planning its jobs will ask. Call it while `remembering`."""
        terms = self._completed(spec, saved, calendar)
        with suppress(Invalid):  # saving will say so
            _check(timing := self.timing(terms), now=self._now)
            _as_saved(spec, terms)
            text_of(timing)
            first_time(timing, self._now)

    def timing(self, terms: Terms) -> Timing:
        """As a job in the default environment would follow it."""
        return terms.timing(self._override, self._group_zone)[0]

    def _completed(
        self, spec: ScheduleSpec, saved: Schedule | None, calendar: Calendar | None
    ) -> Terms:
        earlier = saved.spec if saved and saved.pk else None
        anchor = anchor_for(spec, earlier, saved.anchor if saved else None, self._now)
        if spec.start_date is None:
            start = earlier.start_date if earlier else _first_start(spec, self._today(spec))
            spec = varied(spec, "start_date", start)
        return Terms(saved.pk if saved else 0, spec, spec.timezone or "", calendar, anchor)

    def _today(self, spec: ScheduleSpec) -> date:
        name, _ = choose_zone(self._override, spec.timezone or "", self._group_zone)
        return self._now.astimezone(zone(name)).date()

    def _require_future(self, timing: Timing, earlier: ScheduleSpec | None) -> None:
        for index, trigger in enumerate(timing.triggers):
            is_new = earlier is None or trigger not in earlier.triggers
            if is_new and isinstance(trigger, Once) and timing.wall_to_utc(trigger.at) <= self._now:
                message = f"This time has already passed in {timing.timezone}."
                raise Invalid.at("triggers", index, "at", message=message)


@remembered
def _check(timing: Timing, *, now: datetime) -> None:
    timing.check(now)


def _as_saved(wish: ScheduleSpec, terms: Terms) -> tuple[ScheduleSpec, str]:
    """With its start date; and its row's definition, which leaves the calendar to a link."""
    spec = varied(wish, "start_date", terms.recurrence.start_date)
    return spec, text_of(varied(spec, "calendar", None))


def _first_start(spec: ScheduleSpec, today: date) -> date | None:
    """Every-N counts from the start date, so it must not come before an exact start."""
    return spec.starts_at.date() if spec.starts_at else today


def put_schedules(
    change: Change, project: Project, wishes: Sequence[tuple[Schedule, ScheduleSpec]]
) -> None:
    drafts, edits = Drafts(project, change.now), []
    for row, wish in wishes:
        with Invalid.under(*place_of(Schedule, wish.name)):
            terms = drafts.terms(wish, row)
        spec, definition = _as_saved(wish, terms)
        links = {"calendar": terms.calendar, "anchor": terms.anchor}
        edits.append(Edit(row, spec, {"definition": definition, **links}))
    change.store(edits)
    # Unchanged ones too: saving a schedule again brings back a job that was set aside.
    change.touched.schedules.update(row.pk for row, _ in wishes)


def remove_schedules(change: Change, schedules: QuerySet[Schedule]) -> None:
    remove_jobs(change, Job.objects.filter(schedule__in=schedules))
    change.remove(list(schedules))
