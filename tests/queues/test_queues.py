from scheduling.actions.environments import save_environment
from scheduling.actions.queues import set_width
from scheduling.actions.toggles import switch_off
from scheduling.engine.exchange import exchange
from scheduling.engine.outlook import outlook
from scheduling.messages import Child, Exchange
from scheduling.models import AgentGroup, Queue, Run
from scheduling.specs.environment import EnvironmentSpec
from scheduling.specs.queues import Width
from tests.engine.test_query_counts import queries_of
from tests.queues.support import RETRY, again, ask, end_run, run
from tests.runs.support import runs
from tests.support.factories import ADMIN, make_job, make_operation, make_project, tick


def test_a_queue_runs_one_after_another_beside_other_queues(start, agent, clock):
    first, second, third = (ask(name, queue="loads") for name in "abc")
    elsewhere = ask("d", queue="mail")
    assert start() == [first, elsewhere]
    assert run(second).reason == f"Waiting in the queue “loads”, behind run {first}."
    assert run(third).reason == f"Waiting in the queue “loads”, behind run {second}."
    assert outlook(clock.now, clock.now).follows_runs
    end_run(agent, first, "failed")
    assert start() == [second]


def test_widening_lets_more_in_and_narrowing_stops_nothing(start, agent):
    ids = [ask(name, queue="loads") for name in "abc"]
    set_width(Queue.objects.get(), Width(width=2), by=ADMIN)
    assert start() == ids[:2]
    set_width(Queue.objects.get(), Width(width=1), by=ADMIN)
    end_run(agent, ids[0])
    assert start() == []
    end_run(agent, ids[1])
    assert start() == ids[2:]


def test_the_queue_is_the_jobs_else_the_operations_else_the_projects(start, clock):
    make_project(queue="project")
    make_job("a", operation=make_operation("a", queue="operation"), queue="job")
    make_job("b", operation=make_operation("b", queue="operation"))
    make_job("c")
    clock.set("09:00")
    start()
    joined = dict(Run.objects.values_list("job__name", "queue__name"))
    assert joined == {"a": "job", "b": "operation", "c": "project"}


def test_only_a_shared_queue_spans_projects_and_environments(start):
    test = save_environment(EnvironmentSpec(name="test", deploy="on_save"), by=ADMIN)
    started = {}
    for queue in ("own", "shared/database"):
        here = make_operation(queue, queue=queue)
        again(here), again(here, test), ask(queue, queue=queue, project=make_project("other"))
        started[queue] = len(start())
    assert started == {"own": 3, "shared/database": 1}


def test_a_run_held_up_by_overlap_holds_those_behind_it(start, agent, clock):
    load = make_operation()
    make_job(operation=load, queue="loads")
    by_hand = again(load)
    start()
    clock.set("09:00")
    tick()
    behind = ask("other", queue="loads")
    assert start() == []
    end_run(agent, by_hand)
    assert start() == [behind - 1]


def test_a_run_with_no_agent_holds_those_behind_it(start):
    stranded, behind = ask("a", queue="loads"), ask("b", queue="loads")
    Run.objects.filter(pk=stranded).update(agent_group=AgentGroup.objects.create(name="away"))
    assert start() == []
    assert run(stranded).reason_code == "no_agent"
    assert run(behind).reason.endswith(f"behind run {stranded}.")


def test_a_paused_run_lets_others_pass(start, agent, clock):
    job, ahead = make_job(queue="loads"), ask("ahead", queue="loads")
    start()
    clock.set("09:00")
    tick()
    switch_off(job, by=ADMIN)
    behind = ask("behind", queue="loads")
    end_run(agent, ahead)
    assert start() == [behind]


def test_a_child_waits_neither_for_its_parents_queue_nor_for_a_run_in_it(start, agent, clock):
    make_project(queue="everything")
    child = make_operation("child")
    ask("parent", steps=[runs("child")])
    start()
    behind = again(child)
    tick()
    [attempt_id] = agent.held
    wish = Exchange([], {attempt_id}, 0, [Child(attempt_id, 0, "child", None, {})])
    [news] = exchange(agent.id, agent.process.token, wish, clock.now).children
    assert start() == [news.run_id]
    assert (run(news.run_id).queue, run(behind).state) == (None, "waiting")


def test_many_queues_and_retries_take_as_many_queries_as_few(agent, clock):
    def counts(size):
        for number in range(size):
            ask(f"{size}.{number}", queue=f"{size}.{number // 2}", retry=RETRY)
        failing = (agent.claim, lambda: agent.finish("failed"))
        found = queries_of(tick, *failing, lambda: (clock.advance("1m"), tick()), *failing)
        Run.objects.update(state="cancelled", admitted=False, finished_at=clock.now)
        return found

    assert counts(4) == counts(40)
