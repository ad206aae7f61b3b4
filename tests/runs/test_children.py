import pytest

from scheduling import clock as engine_clock
from scheduling.actions.operations import delete_operation
from scheduling.actions.restarts import Restart, restart
from scheduling.actions.toggles import switch_off
from scheduling.engine.exchange import exchange
from scheduling.messages import Child, Exchange
from scheduling.models import Mark, Run
from scheduling.shapes import Invalid
from tests.runs.support import command, edit, inputs_of, order, runs, started
from tests.runs.test_windows import SETTINGS
from tests.support.factories import ADMIN, HandDrivenAgent, make_job, make_operation, tick


def ask(agent, parent, operation="child", profile=None, stop_reason="", **values):
    wish = Child(parent.attempt_id, 0, operation, profile, values, stop_reason)
    message = Exchange([], set(agent.held), 0, [wish])
    [news] = exchange(agent.id, agent.process.token, message, engine_clock.now()).children
    return news


@pytest.fixture
def child(agent):
    return make_operation("child", settings={"N": {"default": "0"}}, profiles={"p": {}})


@pytest.fixture
def parent(child):
    return make_operation("parent", steps=[runs("child")])


def test_a_child_is_made_once_with_its_own_profile_and_values(agent, parent):
    run = order(parent)
    held = started(agent)
    first, again = ask(agent, held, profile="p", N="7"), ask(agent, held, profile="p", N="7")
    assert first.run_id == again.run_id == run.children.get().pk
    assignment = started(agent)
    assert (assignment.request, inputs_of(assignment).values["N"].text) == ('{"profile":"p"}', "7")
    agent.exchange([agent.report(assignment, "failed", reason="No.")])
    assert (ask(agent, held).state, ask(agent, held).reason) == ("failed", "No.")


def test_a_child_inherits_business_date_and_window_and_leaves_its_own_mark(agent, child, parent):
    edit(child, data_window=True, settings=SETTINGS)
    order(edit(parent, data_window=True, settings=SETTINGS), as_of="2030-01-31")
    held = started(agent)
    ask(agent, held)
    ours, theirs = inputs_of(started(agent)), inputs_of(held)
    assert (str(ours.business_date), ours.window) == ("2030-01-31", theirs.window)
    agent.finish()
    assert [mark.operation.name for mark in Mark.objects.all()] == ["parent"]


def test_a_child_waits_its_turn_under_forbid(agent, child, parent):
    other = order(child)
    started(agent)
    order(parent)
    held = started(agent)
    ask(agent, held)
    tick()
    assert agent.claim() == []
    agent.exchange([agent.report(next(a for a in agent.held.values() if a.run_id == other.pk))])
    assert started(agent).operation == "child"


def test_a_child_is_stopped_with_its_parent(agent, parent):
    order(parent)
    held = started(agent)
    ask(agent, held)
    running = started(agent)
    ask(agent, held, stop_reason="Cancelled with its parent.")
    assert agent.exchange().stop == {running.attempt_id: "Cancelled with its parent."}


def test_a_lost_parents_child_is_cancelled(agent, parent):
    run = order(parent)
    ask(agent, started(agent))
    HandDrivenAgent()  # the same agent, started again
    assert run.children.get().state == "cancelled"


def test_a_child_that_is_switched_off_is_skipped_unless_a_person_asked(agent, clock, child, parent):
    switch_off(child, by=ADMIN)
    make_job(operation=parent)
    clock.set("09:00")
    assert ask(agent, started(agent)).state == "skipped"
    agent.finish("failed")
    order(parent)
    assert ask(agent, started(agent)).state == "waiting"


def test_cycles_and_unknown_children_are_refused_when_saved(child, parent):
    for steps, cause in [
        ([runs("parent")], "cycle: .*parent → child"),
        ([runs("child")], "cycle: child → child"),
        ([runs("parnt")], "There is no operation “parnt”. Did you mean"),
    ]:
        with pytest.raises(Invalid, match=cause):
            edit(child, steps=steps)
    with pytest.raises(Invalid, match=r"^steps\.0\.profile: “child” has no profile"):
        edit(parent, steps=[runs("child", profile="nope")])
    with pytest.raises(Invalid, match=r"parent.*There is no operation “child”"):
        delete_operation(child, by=ADMIN)


def test_operations_nest_at_most_eight_deep(db):
    make_operation("0")
    for level in range(1, 9):
        make_operation(str(level), steps=[runs(str(level - 1))])
    with pytest.raises(Invalid, match="at most 8 deep"):
        make_operation("9", steps=[runs("8")])


def test_a_cycle_through_an_old_revision_fails_at_once(agent, child, parent):
    old = order(parent)
    started(agent)
    agent.finish("failed")
    edit(parent, steps=[command("plain")])
    edit(child, steps=[runs("parent")])
    restart(old, Restart(), by=ADMIN)
    ask(agent, started(agent))
    news = ask(agent, started(agent), "parent")
    assert (news.state, news.run_id) == ("failed", None)
    assert "cycle" in news.reason


def test_renaming_a_child_breaks_neither_its_parents_nor_their_old_revisions(agent, child, parent):
    order(parent)
    held = started(agent)
    edit(child, name="renamed")
    parent.refresh_from_db()
    assert parent.spec.children == {"renamed"}
    assert Run.objects.get(pk=ask(agent, held).run_id).operation_id == child.pk
