import pytest

from scheduling.actions.zones import save_zones
from scheduling.models import AuditEntry, Job
from scheduling.specs.zones import ZonesSpec
from tests.groups.support import change_group
from tests.support.factories import ADMIN, make_job, make_schedule
from tests.support.history import history, next_time

pytestmark = pytest.mark.usefixtures("db", "clock")


def set_zones(override=None):
    return save_zones(ZonesSpec.parse({"override": override}), by=ADMIN)


def times():
    return [(next_time(job), job.plan.zone_source) for job in Job.objects.order_by("pk")]


def test_the_override_outranks_the_schedule_which_outranks_the_group():
    make_job("own", "0 20 * * *")
    make_job("none", schedule=make_schedule(cron="0 20 * * *", timezone=None))
    change_group("built-in", timezone="Asia/Tokyo")
    assert times() == [("20:00", "schedule"), ("11:00", "agent_group")]
    assert set_zones("Europe/Paris") == 2
    assert times() == [("19:00", "organisation")] * 2
    set_zones()
    assert times() == [("20:00", "schedule"), ("11:00", "agent_group")]


def test_a_new_zone_fires_no_time_in_the_past():
    job = make_job(cron="0 9 * * *")
    set_zones(override="Europe/Paris")  # where nine has gone by
    assert (history(), next_time(job, "%d %H:%M")) == ([], "05 08:00")


def test_only_a_real_change_is_audited():
    set_zones("Asia/Tokyo")
    set_zones("Asia/Tokyo")
    assert [entry.after for entry in AuditEntry.objects.all()] == ['{"timezone": "Asia/Tokyo"}']
