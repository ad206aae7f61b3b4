"""Calendars, operations, schedules and jobs."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import QuerySet

from scheduling import clock
from scheduling.actions.calendars import put_calendars, remove_calendars
from scheduling.actions.change import Change
from scheduling.actions.jobs import put_jobs, rehearse_job, remove_jobs
from scheduling.actions.operations import put_operations, rehearse_operation, remove_operations
from scheduling.actions.placing import placed_by_choice
from scheduling.actions.references import References
from scheduling.actions.schedules import Drafts, put_schedules, remove_schedules
from scheduling.files.problems import Problems
from scheduling.files.sections.named import Entry, NamedSection
from scheduling.models import Calendar, Environment, Job, Operation, Project, Schedule
from scheduling.shapes import Invalid, text_of, varied
from scheduling.specs import CalendarSpec, JobSpec, OperationSpec, ScheduleSpec


class Calendars(NamedSection[Calendar, CalendarSpec]):
    key, model, spec = "calendars", Calendar, CalendarSpec
    has_toggle = False

    def put(
        self, change: Change, project: Project, wishes: Sequence[tuple[Calendar, CalendarSpec]]
    ) -> None:
        put_calendars(change, wishes)

    def remove(self, change: Change, rows: QuerySet[Calendar]) -> None:
        remove_calendars(change, rows)


class Operations(NamedSection[Operation, OperationSpec]):
    key, model, spec = "operations", Operation, OperationSpec

    def disturbs(self, project: Project, wish: dict[str, Entry]) -> bool:
        """A plan takes nothing from a revision but its place."""
        saved = [each for each in wish.values() if project.pk and each.blank is None]
        return bool(saved) and (
            any(each.enabled is not None or each.spec.column() for each in saved)
            or placed_by_choice(project.jobs.exclude(plan=None)).exists()
        )

    def put(
        self, change: Change, project: Project, wishes: Sequence[tuple[Operation, OperationSpec]]
    ) -> None:
        put_operations(change, wishes)

    def rehearse(
        self,
        project: Project,
        pairs: Sequence[tuple[Operation, OperationSpec]],
        wishes: Mapping[str, Any],
    ) -> None:
        for _, spec in pairs:
            rehearse_operation(spec)

    def remove(self, change: Change, rows: QuerySet[Operation]) -> None:
        _require_no_jobs("operation", rows)
        remove_operations(change, rows)


class Schedules(NamedSection[Schedule, ScheduleSpec]):
    key, model, spec = "schedules", Schedule, ScheduleSpec
    links = ("calendar",)

    def is_saved(self, spec: ScheduleSpec, saved: ScheduleSpec) -> bool:
        """One that gives no start date keeps its own."""
        dated = varied(spec, "start_date", spec.start_date or saved.start_date)
        return super().is_saved(dated, saved)

    def put(
        self, change: Change, project: Project, wishes: Sequence[tuple[Schedule, ScheduleSpec]]
    ) -> None:
        try:
            put_schedules(change, project, wishes)
        except Invalid:
            # The action stops at the first fault, and a file's author wants them all.
            drafts = Drafts(project, change.now)
            with Problems() as problems:
                for row, spec in wishes:
                    with problems.under(self.key, spec.name):
                        drafts.terms(spec, row)
            raise

    def rehearse(
        self,
        project: Project,
        pairs: Sequence[tuple[Schedule, ScheduleSpec]],
        wishes: Mapping[str, Any],
    ) -> None:
        calendars = {each.name: each for each in Calendar.objects.filter(project=project.pk)}
        for name, entry in wishes[Calendars.key].items():
            calendars[name] = Calendar(definition=text_of(entry.spec))
        drafts = Drafts(None, clock.now())
        for row, spec in pairs:
            drafts.rehearse(spec, row, calendars.get(spec.calendar or ""))

    def remove(self, change: Change, rows: QuerySet[Schedule]) -> None:
        _require_no_jobs("schedule", rows)
        remove_schedules(change, rows)


class Jobs(NamedSection[Job, JobSpec]):
    key, model, spec = "jobs", Job, JobSpec
    links = ("operation", "schedule", "environment")

    def put(self, change: Change, project: Project, wishes: Sequence[tuple[Job, JobSpec]]) -> None:
        try:
            put_jobs(change, project, wishes)
        except Invalid:
            self._require_links(project, [spec for _, spec in wishes])
            raise

    def rehearse(
        self, project: Project, pairs: Sequence[tuple[Job, JobSpec]], wishes: Mapping[str, Any]
    ) -> None:
        for _, spec in pairs:
            rehearse_job(spec)

    def remove(self, change: Change, rows: QuerySet[Job]) -> None:
        remove_jobs(change, rows)

    def _require_links(self, project: Project, specs: Sequence[JobSpec]) -> None:
        known: dict[str, References[Any]] = {
            "operation": References(project.operations.all()),
            "schedule": References(project.schedules.all()),
            "environment": References(Environment.objects.all()),
        }
        with Problems() as problems:
            for spec in specs:
                for link, references in known.items():
                    with problems.under(self.key, spec.name):
                        if name := getattr(spec, link):
                            references.get(name, link)


def _require_no_jobs(link: str, rows: QuerySet[Any]) -> None:
    """Jobs are pruned first, so those that remain are in the file and must not go with `rows`."""
    users = Job.objects.filter(**{f"{link}__in": rows}).values_list("name", f"{link}__name")
    with Problems() as problems:
        for job, name in users:
            with problems.under(Jobs.key, job, link):
                message = f"The file has no {link} “{name}”, so pruning would delete it."
                raise Invalid.at(message=message)
