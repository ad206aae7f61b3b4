"""A file's computing is done before the lock, and its answers are used only while they hold."""

from datetime import UTC, datetime, timedelta

import pytest

from scheduling.engine import sql
from scheduling.files import apply as applying
from scheduling.files.project_file import ProjectFile
from scheduling.models import Job, Operation, Organisation
from scheduling.recurrence import Timing
from scheduling.specs import OperationSpec, ScheduleSpec
from tests.support.factories import ADMIN

pytestmark = pytest.mark.usefixtures("db", "clock")
MORNING = datetime(2030, 3, 4, 8, 59, 59, tzinfo=UTC)


@pytest.fixture
def apply_with(monkeypatch, clock):
    """Applies a job that is due at nine, and does something just before the lock is taken."""

    def apply(interlude):
        def lock(real=sql.edit_lock, **how):
            monkeypatch.setattr(sql, "edit_lock", real)
            interlude()
            return real(**how)

        clock.now = MORNING
        nine = {"kind": "daily", "times": ["09:00"], "business_days": True}
        file = {
            "project": "p",
            "calendars": {"c": {"holidays": ["2030-03-05"]}},
            "operations": {"o": {"steps": [{"name": "s", "kind": "command", "command": "true"}]}},
            "schedules": {"s": {"timezone": "UTC", "calendar": "c", "triggers": [nine]}},
            "jobs": {"j": {"operation": "o", "schedule": "s"}},
        }
        monkeypatch.setattr(sql, "edit_lock", lock)
        applying.apply(ProjectFile.parse(file), by=ADMIN)
        return Job.objects.get().next_due_at

    return apply


def test_no_time_is_searched_for_and_no_definition_parsed_under_the_lock(apply_with, monkeypatch):
    def forbid():
        for name in ("next_after", "check"):
            monkeypatch.setattr(Timing, name, None)
        for kind in (Timing, OperationSpec, ScheduleSpec):
            monkeypatch.setattr(kind, "model_validate_json", None)

    assert apply_with(forbid) == datetime(2030, 3, 4, 9, tzinfo=UTC)


def test_a_time_that_passes_while_waiting_for_the_lock_is_not_fired(apply_with, clock):
    def wait():
        clock.now += timedelta(seconds=1)

    assert apply_with(wait) == datetime(2030, 3, 6, 9, tzinfo=UTC)


def test_a_zone_that_changes_while_waiting_for_the_lock_is_followed(apply_with):
    due_at = apply_with(lambda: Organisation.objects.update(timezone="America/New_York"))
    assert due_at == datetime(2030, 3, 4, 14, tzinfo=UTC)


def test_thousands_of_names_or_ids_are_looked_up_at_once(apply_with):
    apply_with(lambda: None)
    row = Operation.objects.get()
    names = ["o", "it's", '"{a,b}"', *map(str, range(1_000))]
    assert Operation.objects.get(name__in=sql.each(names)) == row
    assert Operation.objects.get(pk__in=sql.each(range(row.pk, row.pk + 1_001))) == row
