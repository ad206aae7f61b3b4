import pytest
from django.db import OperationalError

from scheduling.actions.starting import run_job
from scheduling.engine import follower
from scheduling.engine import notice as notice_pass
from scheduling.engine.notice import notice
from scheduling.engine.stopping import cancel_waiting
from scheduling.models import Run
from tests.engine.test_loop import eventually, running
from tests.engine.test_races import together
from tests.support.factories import ADMIN, make_job, make_jobs, make_schedule, tick

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def heard(monkeypatch):
    endings = []
    monkeypatch.setattr(notice_pass, "REACTIONS", [lambda batch, now: endings.extend(batch)])
    return endings


def test_a_run_is_noticed_once_however_it_ended(heard, start_at, agent, clock):
    job = make_job()
    start_at("09:00")
    start_at("10:00")
    notice(clock.now)
    assert [each.state for each in heard] == ["skipped"]
    agent.finish("failed")
    run_job(job, by=ADMIN)
    cancel_waiting(Run.objects.all(), "Cancelled.", clock.now)
    notice(clock.now)
    notice(clock.now)
    assert [each.state for each in heard] == ["skipped", "failed", "cancelled"]


def test_schedulers_share_out_the_ended_runs(heard, start_at, agent, clock, monkeypatch):
    monkeypatch.setattr(notice_pass, "BATCH", 10)
    make_jobs(30, make_schedule())
    start_at("09:00")
    agent.finish()
    together(*[lambda: notice(clock.now)] * 4)
    assert sorted(each.id for each in heard) == sorted(Run.objects.values_list("pk", flat=True))


def test_a_reaction_that_fails_on_one_run_holds_up_no_other(
    heard, start_at, agent, clock, monkeypatch, caplog
):
    make_jobs(5, make_schedule())
    start_at("09:00")
    agent.finish()
    bad = Run.objects.order_by("pk")[2].pk

    def stamp(batch, now):
        ids = [each.id for each in batch]
        Run.objects.filter(pk__in=ids).update(reason="stamped")
        if bad in ids:
            Run.objects.filter(pk=bad).update(state=None)

    monkeypatch.setattr(notice_pass, "REACTIONS", [stamp, *notice_pass.REACTIONS])
    notice(clock.now)
    assert len(heard) == Run.objects.filter(noticed=True).count() == 5
    assert Run.objects.exclude(reason="stamped").get().pk == bad
    assert f"“stamp” failed, and is left out for these runs: [{bad}]" in caplog.text


def test_a_batch_is_offered_again_after_an_outage(start_at, agent, clock, monkeypatch):
    def cut_off(batch, now):
        raise OperationalError

    monkeypatch.setattr(notice_pass, "REACTIONS", [cut_off])
    make_job()
    start_at("09:00")
    agent.finish()
    with pytest.raises(OperationalError):
        notice(clock.now)
    assert not Run.objects.get().noticed


def test_the_end_of_a_run_wakes_the_pass(heard, agent, monkeypatch):
    monkeypatch.setattr(follower, "POLL_SECONDS", 600)
    job = make_job()
    with running():
        for count in (1, 2):
            run_job(job, by=ADMIN)
            eventually(agent.claim)
            agent.finish()
            eventually(lambda count=count: len(heard) == count)


def test_a_rush_that_never_ends_puts_noticing_off_only_for_a_while(heard, agent, clock):
    make_jobs(110, make_schedule())
    clock.set("09:00")
    tick()
    agent.claim(1)
    agent.finish("failed")
    assert notice_pass._is_rush()
    notice_pass.Noticer().turn(clock.now)
    assert [each.state for each in heard] == ["failed"]
