from scheduling.actions.queues import set_reserve
from scheduling.actions.restarts import Restart, restart
from scheduling.engine.exchange import exchange
from scheduling.messages import Child, Exchange
from scheduling.models import AgentGroup
from scheduling.specs.queues import Reserve
from tests.queues.support import again, ask, end_run, run
from tests.runs.support import runs
from tests.support.factories import ADMIN, HandDrivenAgent, make_job, make_operation, tick


def keep_back(slots):
    set_reserve(AgentGroup.objects.get(), Reserve(reserved_slots=slots), by=ADMIN)


def test_a_free_slot_goes_to_the_highest_priority(start):
    low, normal, high = (ask(each, priority=each) for each in ("low", "normal", "high"))
    assert start(1) + start(1) + start(1) == [high, normal, low]


def test_a_jobs_priority_overrides_its_operations(start, clock):
    make_job("demoted", operation=make_operation(priority="high"), priority="normal")
    make_job("promoted", priority="high")
    clock.set("09:00")
    assert run(*start(1)).job.name == "promoted"


def test_priority_orders_a_queue(start, agent):
    running = ask("running", queue="q")
    start()
    _, high = ask("normal", queue="q"), ask("high", queue="q", priority="high")
    end_run(agent, running)
    assert start() == [high]


def test_a_long_wait_outweighs_any_priority(start, clock):
    low = ask("low", priority="low")
    tick()
    clock.advance("61m")
    ask("high", priority="high")
    assert start(1) == [low]


def test_an_old_due_time_does_not_outweigh_priority(start, agent, clock):
    old = ask("old")
    agent.work()
    clock.advance("2d")
    restart(run(old), Restart(), by=ADMIN)
    high = ask("high", priority="high")
    assert start(1) == [high]


def test_a_backlog_leaves_the_groups_reserve_free(start, agent):
    other, routine = HandDrivenAgent("other"), make_operation(overlap="allow")
    keep_back(3)
    backlog = [again(routine) for _ in range(10)]
    assert len(start(4)) + len(other.claim(4)) == 5
    high = ask("high", priority="high")
    assert start() == [high]
    end_run(agent, backlog[0])
    assert start() == [backlog[5]]


def test_routine_work_and_its_children_always_have_one_slot(start, agent, clock):
    keep_back(100)
    make_operation("child")
    parent = ask("parent", steps=[runs("child")])
    assert start() == [parent]
    [attempt_id] = agent.held
    wish = Exchange([], {attempt_id}, 0, [Child(attempt_id, 0, "child", None, {})])
    [news] = exchange(agent.id, agent.process.token, wish, clock.now).children
    ask("later")
    assert start() == [news.run_id]
