import pytest
from django.db import transaction

from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off
from scheduling.engine import plan as plan_pass
from scheduling.engine import sql
from scheduling.engine.plan import plan
from scheduling.models import Run
from tests.support.factories import ADMIN, make_job, make_operation, tick


def admitted():
    return set(Run.objects.filter(admitted=True, job__isnull=False).values_list("job__name"))


@pytest.fixture
def mixture(clock, agent):
    make_job("alone")
    make_job("queued", queue="line")
    make_job("humble", priority="low")
    shared = make_operation("shared")
    make_job("twin", operation=shared)
    make_job("other twin", operation=shared)
    run_job(make_job("busy"), by=ADMIN)
    clock.set("09:00")


@pytest.mark.usefixtures("mixture")
def test_only_a_run_with_nothing_in_its_way_is_admitted_as_it_is_made(clock):
    plan(clock.now)
    assert admitted() == {("alone",)}


@pytest.mark.usefixtures("mixture")
def test_a_turn_ends_as_it_would_by_the_admit_pass_alone(monkeypatch):
    def outcome():
        with transaction.atomic():
            tick()
            runs = Run.objects.order_by("pk")
            rows = list(runs.values_list("job", "state", "reason_code", "admitted", "ready_at"))
            transaction.set_rollback(True)
        return rows

    with_head_start = outcome()
    monkeypatch.setattr(plan_pass, "admit_unopposed", lambda *_: False)
    assert with_head_start == outcome()
    assert len(with_head_start) == 7


def test_no_run_gets_ahead_of_an_urgent_one_that_is_due_with_it(clock, agent):
    make_job("routine")
    make_job("urgent", priority="high", queue="line")
    clock.set("09:00")
    plan(clock.now)
    assert not agent.claim()
    tick()
    assert [each.job for each in agent.claim(1)] == ["urgent"]


def test_a_run_with_no_agent_is_not_admitted(clock, agent):
    make_job()
    agent.stop()
    clock.set("09:00")
    plan(clock.now)
    assert Run.objects.unadmitted().count() == 1


def test_a_pause_that_begins_while_the_pass_waits_for_the_lock_holds_the_run(
    clock, agent, monkeypatch
):
    job, lock = make_job(), sql.engine_lock
    clock.set("09:00")

    def overtaken():
        monkeypatch.setattr(sql, "engine_lock", lock)
        clock.advance("1s")
        switch_off(job, by=ADMIN)
        return lock()

    monkeypatch.setattr(sql, "engine_lock", overtaken)
    plan(clock.now)
    assert Run.objects.exists()
    assert not agent.claim()
