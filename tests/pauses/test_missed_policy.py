import pytest

from tests.support.factories import HandDrivenAgent, make_job
from tests.support.history import history, latest_run

pytestmark = pytest.mark.usefixtures("agent")


@pytest.mark.parametrize("absent", ["scheduler", "agent"])
@pytest.mark.parametrize(
    ("missed", "outcome"),
    [
        ("none", ["09:00 missed"]),
        ("latest", ["09:00 missed", "11:00 succeeded"]),
        ("all", ["09:00 succeeded", "10:00 succeeded", "11:00 succeeded"]),
    ],
)
def test_each_policy_after_an_absence(tick_at, agent, absent, missed, outcome):
    make_job(missed=missed)
    if absent == "agent":
        agent.stop()
        tick_at("09:00", "10:00", "11:00")
    tick_at("11:05")
    returned = HandDrivenAgent()
    for _ in range(3):
        returned.work()
    assert history() == outcome


def test_none_still_runs_a_time_that_is_under_a_minute_old(tick_at):
    make_job(missed="none")
    tick_at("10:00:59")
    assert history() == ["09:00 missed", "10:00 waiting"]


@pytest.mark.parametrize("absent", ["scheduler", "agent"])
def test_all_runs_the_latest_hundred_oldest_first(tick_at, agent, absent):
    make_job(cron="* * * * *", missed="all")
    if absent == "agent":
        agent.stop()
        tick_at("09:30")
    tick_at("10:30")
    record = latest_run(state="missed")
    assert (record.missed_count, f"{record.missed_until:%H:%M}") == (20, "08:50")
    HandDrivenAgent().work()
    assert history()[:3] == ["08:31 missed", "08:51 succeeded", "08:52 waiting"]
    assert len(history(state="waiting")) == 99


def test_a_brief_absence_of_the_agent_leaves_runs_that_wait_on_a_deadline(start_at, tick_at, agent):
    make_job(starting_deadline="unlimited")
    start_at("09:00")
    tick_at("10:00", "11:00", "12:00")
    agent.finish()
    tick_at("12:01")
    agent.stop()
    tick_at("12:02")
    returned = HandDrivenAgent()
    for _ in range(3):
        returned.work()
    assert history() == history(state="succeeded")
    assert len(history()) == 4
