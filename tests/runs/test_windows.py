from datetime import UTC, datetime

import pytest

from scheduling.actions.marks import set_mark
from scheduling.actions.runs import Excuse, mark_succeeded
from scheduling.models import Environment, Mark
from scheduling.shapes import Invalid
from tests.runs.support import edit, inputs_of, order, started
from tests.support.factories import ADMIN, make_job, make_operation, make_schedule
from tests.values.support import make_environment

SETTINGS = {
    "HISTORICALSTARTDATE": {"type": "date", "default": "2020-06-01"},
    "BACK_DAYS": {"type": "integer", "default": 0},
    "FWD_DAYS": {"type": "integer", "default": 0},
}


@pytest.fixture
def load(agent):
    return make_operation(data_window=True, settings=SETTINGS)


def window(agent, ending="succeeded"):
    inputs = inputs_of(started(agent))
    if ending:
        agent.finish(ending)
    return inputs.type, f"{inputs.window.start:%F %H:%M}", f"{inputs.window.end:%F %H:%M}"


def mark():
    return [f"{each.at:%F %H:%M}" for each in Mark.objects.all()]


def test_the_first_load_is_historical_and_the_next_goes_on_from_its_due_time(load, agent, clock):
    make_job(
        operation=load, schedule=make_schedule(timezone="Europe/London"), values={"FWD_DAYS": 2}
    )
    clock.set("09:00:30")
    assert window(agent) == ("historical", "2020-05-31 23:00", "2030-03-06 09:00")
    assert mark() == ["2030-03-04 09:00"]
    clock.set("10:00")
    assert window(agent) == ("default", "2030-03-04 09:00", "2030-03-06 10:00")


def test_a_failed_run_leaves_the_mark_even_if_marked_as_succeeded(load, agent, clock):
    order(load)
    window(agent)
    clock.advance("1d")
    failed = order(load)
    window(agent, "failed")
    mark_succeeded(failed, Excuse(reason="loaded by hand"), by=ADMIN)
    clock.advance("1d")
    order(load, values={"BACK_DAYS": 3})
    assert window(agent) == ("default", "2030-03-01 08:30", "2030-03-06 08:30")


def test_a_historical_run_starts_over_and_moves_the_mark(load, agent, clock):
    order(load)
    window(agent)
    clock.advance("1d")
    order(load, type="historical", timezone="UTC")
    assert window(agent) == ("historical", "2020-06-01 00:00", "2030-03-05 08:30")
    assert mark() == ["2030-03-05 08:30"]


def test_a_partial_reload_covers_both_dates_in_its_zone_and_leaves_the_mark(load, agent):
    dates = {"from": "2029-03-24", "to": "2029-03-25"}  # the clocks go forward on the 25th
    order(load, type="partial", timezone="Europe/London", **dates)
    assert window(agent) == ("partial", "2029-03-24 00:00", "2029-03-25 23:00")
    assert mark() == []


def test_the_window_is_fixed_when_the_run_starts_not_when_it_is_asked_for(load, agent, clock):
    order(load)
    clock.advance("1m")
    order(load)
    window(agent)
    assert window(agent) == ("default", "2030-03-04 08:30", "2030-03-04 08:31")


def test_the_mark_never_goes_back(load, agent, clock):
    edit(load, overlap="allow")
    order(load)
    older = started(agent)
    clock.advance("1h")
    order(load)
    newer = started(agent)
    agent.exchange([agent.report(newer)])
    agent.exchange([agent.report(older)])
    assert mark() == ["2030-03-04 09:30"]


def test_a_load_that_starts_after_the_mark_does_not_move_it_over_the_gap(load, agent, clock):
    set_mark(load, Environment.objects.get(), datetime(2025, 1, 1, tzinfo=UTC), by=ADMIN)
    order(load, type="historical", values={"HISTORICALSTARTDATE": "2029-01-01"})
    window(agent)
    assert mark() == ["2025-01-01 00:00"]


def test_a_run_under_way_does_not_undo_a_mark_that_a_person_clears(load, agent):
    order(load)
    window(agent, ending=None)
    set_mark(load, Environment.objects.get(), None, by=ADMIN)
    agent.finish()
    assert mark() == []


def test_each_environment_has_its_own_mark(load, agent):
    order(load)
    window(agent)
    test = make_environment("test")
    order(edit(load, description="deployed in both"), test)
    assert window(agent)[0] == "historical"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"type": "partial", "from": "2030-01-02"}, "to: A partial reload needs"),
        ({"type": "partial", "from": "2030-01-02", "to": "2030-01-01"}, "comes before the first"),
        ({"from": "2030-01-02"}, "Only a partial reload"),
        ({"values": {"FWD_DAYS": "-1"}}, "FWD_DAYS: Give from 0"),
    ],
)
def test_a_window_that_makes_no_sense_is_refused(load, fields, cause):
    with pytest.raises(Invalid, match=cause):
        order(load, **fields)


def test_only_an_operation_with_a_window_has_run_types_and_a_mark(load, clock):
    plain = make_operation("plain")
    with pytest.raises(Invalid, match="loads no window"):
        order(plain, type="historical")
    with pytest.raises(Invalid, match="loads no window"):
        set_mark(plain, Environment.objects.get(), clock.now, by=ADMIN)
    with pytest.raises(Invalid, match="would skip data"):
        set_mark(load, Environment.objects.get(), datetime(2031, 1, 1, tzinfo=UTC), by=ADMIN)
