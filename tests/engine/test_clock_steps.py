from datetime import timedelta

import pytest

from scheduling.engine import loop
from scheduling.models import Run
from tests.support.factories import make_job, make_operation

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_leap_of_the_clock_is_not_taken_for_an_agents_silence(
    start_at, agent, clock, monkeypatch
):
    monkeypatch.setattr(loop, "SILENCE", timedelta())  # so that it looks in every turn
    monkeypatch.setattr(loop, "HEARTBEAT", timedelta())
    make_job(cron="0 9 * * *", operation=make_operation(timeout="30m"))
    start_at("09:00")
    agent.go_silent()
    scheduler = loop.Scheduler()
    scheduler.turn()
    clock.advance("1h")
    scheduler.turn()
    assert Run.objects.get().state == "running"
    scheduler.turn()
    assert Run.objects.get().state == "lost"
