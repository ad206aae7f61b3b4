import pytest

from scheduling.actions.calendars import save_calendar
from scheduling.actions.jobs import assign
from scheduling.actions.operations import save_operation
from scheduling.actions.projects import save_project
from scheduling.actions.schedules import save_schedule
from scheduling.actions.spacing import coincidences
from scheduling.actions.zones import save_zones
from scheduling.files.apply import apply
from scheduling.files.project_file import ProjectFile, export
from scheduling.models import Job, Operation, Organisation
from scheduling.shapes import Invalid
from scheduling.specs import CalendarSpec, OperationSpec, ProjectSpec
from scheduling.specs.zones import ZonesSpec
from tests.support.factories import (
    ADMIN,
    make_job,
    make_operation,
    make_project,
    make_schedule,
    schedule_spec,
)
from tests.support.history import next_time
from tests.values.support import make_environment

pytestmark = pytest.mark.usefixtures("db", "clock")

RULE = {"at_least": "4h", "per_day": 6}
NIGHTLY, SUNDAYS = "0 1 * * *", "0 3 * * sun"


def breach(words="would break the spacing of “load” in default"):
    return pytest.raises(Invalid, match=words)


@pytest.fixture
def load():
    operation = make_operation(spacing=RULE)
    make_job("nightly", NIGHTLY, operation)
    return operation


@pytest.fixture
def crowded():
    operation = make_operation()
    make_job("nightly", NIGHTLY, operation)
    make_job("sundays", SUNDAYS, operation)
    return operation


def test_a_job_too_close_is_refused_with_both_jobs_and_times(load):
    with breach("“nightly” is due on Sunday 10 Mar.* 01:00.* “sundays” on Sunday 10 Mar.* 03:00"):
        make_job("sundays", SUNDAYS, load)
    with breach():
        assign(load.project, [(load, make_schedule("other", SUNDAYS))], by=ADMIN)
    assert Job.objects.count() == 1


def test_a_collision_nearly_400_days_ahead_is_found(load):
    with breach("7 Apr.* 2031"):
        once = make_schedule(triggers=[{"kind": "once", "at": "2031-04-07T02:00"}])
        make_job(operation=load, schedule=once)


def test_other_environments_and_operations_do_not_count(load):
    make_job("sundays", SUNDAYS, load, environment=make_environment("test").name)
    make_job("other", SUNDAYS, make_operation("other", spacing=RULE))
    assert Job.objects.count() == 3


def test_a_schedules_edit_is_refused_and_its_job_keeps_its_time(load):
    job = make_job("noon", "0 12 * * *", load)
    with breach():
        save_schedule(job.project, schedule_spec("noon", SUNDAYS), by=ADMIN, schedule=job.schedule)
    assert next_time(job) == "12:00"


def test_a_calendars_edit_is_refused():
    project, load = make_project(), make_operation(spacing=RULE)
    office = save_calendar(project, CalendarSpec.parse({"name": "office"}), by=ADMIN)
    weekdays = make_schedule(cron=NIGHTLY, calendar="office", skip_closed_days=True)
    make_job(operation=load, schedule=weekdays)
    make_job("sundays", SUNDAYS, load)
    spec = CalendarSpec.parse({"name": "office", "open_days": ["2030-06-02"]})
    with breach("2 Jun"):
        save_calendar(project, spec, by=ADMIN, calendar=office)


def test_a_rule_that_the_jobs_already_break_is_refused(crowded):
    spec = OperationSpec.parse(crowded.spec.dump() | {"spacing": RULE})
    with breach():
        save_operation(crowded.project, spec, by=ADMIN, operation=crowded)
    spec = ProjectSpec.parse({"name": "warehouse", "spacing": RULE})
    with breach():
        save_project(spec, by=ADMIN, project=crowded.project)


def test_an_operations_own_rule_replaces_the_projects():
    make_project(spacing=RULE)
    with breach():
        make_job(operation=make_operation())
    assert make_job("free", operation=make_operation("free", spacing={})).plan


def test_a_zone_that_brings_jobs_together_is_refused(load):
    make_job(operation=load, schedule=make_schedule(cron=NIGHTLY, timezone="Asia/Tokyo"))
    with breach():
        save_zones(ZonesSpec.parse({"override": "UTC"}), by=ADMIN)
    assert Organisation.get().timezone == ""


def test_a_file_is_judged_by_where_it_ends(crowded):
    data = export(crowded.project) | {"spacing": RULE}
    with breach():
        apply(ProjectFile.parse(data), by=ADMIN)
    del data["jobs"]["sundays"]
    apply(ProjectFile.parse(data), by=ADMIN, prune=True)
    assert Job.objects.get().project.spec.spacing.per_day == 6


def test_no_times_are_compared_without_a_rule(monkeypatch):
    monkeypatch.setattr("scheduling.actions.spacing.Terms", None)
    assert make_job().plan


def test_applying_the_same_file_again_compares_no_times(load, monkeypatch):
    monkeypatch.setattr("scheduling.actions.spacing.first_breach", None)
    assert apply(ProjectFile.parse(export(load.project)), by=ADMIN) == []


@pytest.mark.parametrize(("overlap", "count"), [("forbid", 1), ("allow", 0)])
def test_two_jobs_on_one_instant_are_a_warning_under_forbid(clock, overlap, count):
    load = make_operation(overlap=overlap)
    make_job("nightly", NIGHTLY, load)
    make_job("weekly", "0 1 * * sun", load)
    warnings = coincidences(Operation.objects.all(), clock.now)
    assert [text.startswith("“nightly” and “weekly” are both due") for text in warnings] == [
        True
    ] * count
    for dry_run in (True, False):
        told = []
        apply(ProjectFile.parse(export(load.project)), by=ADMIN, dry_run=dry_run, warn=told.append)
        assert told == warnings
