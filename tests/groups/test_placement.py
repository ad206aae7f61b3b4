import pytest

from scheduling.actions.environments import save_environment
from scheduling.actions.releases import deploy
from scheduling.actions.starting import run_operation
from scheduling.actions.toggles import switch_off
from scheduling.models import Agent, AgentGroup, Environment, Run
from scheduling.specs.environment import EnvironmentSpec
from tests.groups.support import Member, change_group, make_group
from tests.runs.support import edit, runs, started
from tests.runs.test_children import ask
from tests.support.factories import ADMIN, make_job, make_operation, make_schedule, tick
from tests.support.history import history, latest_run


def test_a_jobs_choice_outranks_its_operations_which_outranks_its_environments(
    pair, agent, tick_at
):
    a, b = pair
    make_job("usual")
    placed = make_operation(agent_group="etl", overlap="allow")
    make_job("pinned", operation=placed, agent="b")
    make_job("grouped", operation=placed)
    make_job("back", operation=placed, agent_group="built-in")
    tick_at("09:00")
    assert (a.takes(), b.takes()) == (["grouped"], ["pinned"])
    assert sorted(each.job for each in agent.claim()) == ["back", "usual"]


def test_jobs_follow_a_change_of_their_operation_or_environment(pair, tick_at):
    a, b = pair
    job = make_job()
    edit(job.operation, agent="b")
    tick_at("09:00")
    assert (a.takes(), b.takes()) == ([], ["job"])
    edit(job.operation, agent=None)
    spec = EnvironmentSpec(name="default", deploy="on_save", agent_group="etl")
    save_environment(spec, by=ADMIN, environment=Environment.objects.get())
    tick_at("10:00")
    assert a.takes() == ["job"]


def test_run_now_and_children_go_where_the_operation_says_or_else_with_the_parent(pair):
    a, b = pair
    make_operation("follows")
    make_operation("own", agent="a")
    for child, taker, other in (("follows", b, a), ("own", a, b)):
        run_operation(make_operation(f"runs {child}", steps=[runs(child)], agent="b"), by=ADMIN)
        ask(b, started(b), child)
        tick()
        assert other.claim() == []
        assert taker.takes() == [child]


def test_the_primary_runs_its_jobs_and_the_next_in_line_stands_in(pair, tick_at):
    a, b = pair
    c = Member("c")
    change_group(primary="b")
    make_job(agent_group="etl", only_on_primary=True)

    def takers(time):
        tick_at(time)
        return [bool(member.takes()) for member in (c, a, b)]

    assert takers("09:00") == [False, False, True]
    b.stop()
    assert takers("10:00") == [False, True, False]
    Agent.objects.filter(name="a").update(can_run_jobs=False)
    assert takers("11:00") == [True, False, False]
    b = Member("b")
    assert takers("12:00") == [False, False, True]


def test_a_ready_run_passes_to_the_stand_in(pair, tick_at):
    a, b = pair
    change_group(primary="b")
    make_job(agent_group="etl", only_on_primary=True)
    tick_at("09:00")
    assert a.takes() == []
    b.go_silent()
    tick_at("09:01")
    assert a.takes() == ["job"]


def test_runs_for_another_agent_hold_up_nobody_in_a_group_with_a_reserve(pair, tick_at):
    a, _ = pair
    change_group(reserved_slots=7)
    make_job("first", agent="b")
    make_job("second", agent_group="etl")
    tick_at("09:00")
    assert [each.job for each in a.claim(1)] == ["second"]


@pytest.mark.parametrize("queue", [None, "line"])
def test_runs_pinned_to_an_absent_agent_are_thinned_and_go_to_nobody_else(pair, tick_at, queue):
    a, b = pair
    make_job(agent="b", queue=queue)
    b.stop()
    tick_at("09:00", "10:00", "11:00")
    assert a.takes() == []
    assert history() == ["09:00 missed", "11:00 waiting"]
    assert latest_run().reason == "Waiting: the one agent that may run it is away."
    b = Member("b")
    tick()
    assert b.takes() == ["job"]


def test_a_groups_pause_holds_the_jobs_that_chose_it(pair, agent, tick_at):
    make_job("chose", agent="a")
    make_job("usual")
    switch_off(AgentGroup.objects.get(name="etl"), by=ADMIN)
    tick_at("09:00")
    assert [run.job.name for run in Run.objects.all()] == ["usual"]


class TestOncePerBoot:
    @pytest.fixture(autouse=True)
    def jobs(self, pair):
        change_group(primary="b")
        boot = make_schedule(triggers=[{"kind": "startup", "on": "boot"}])
        operation = make_operation(agent_group="etl", overlap="allow")
        places = {"any": {}, "pinned": {"agent": "a"}, "primary": {"only_on_primary": True}}
        for name, place in places.items():
            make_job(name, operation=operation, schedule=boot, **place)

    def test_machines_that_boot_together_each_run_what_is_theirs(self, tick_at):
        a, b = Member("a", boot_id="a again"), Member("b", boot_id="b again")
        tick_at("08:30:01")
        assert (sorted(a.takes()), sorted(b.takes())) == (["any", "pinned"], ["any", "primary"])

    def test_an_agents_restart_or_another_groups_boot_is_no_boot(self, tick_at):
        make_group("other")
        Member("a"), Member("c", "other")
        tick_at("08:30:01")
        assert history() == []

    def test_two_agents_on_one_machine_are_one_boot(self, tick_at):
        b, a = Member("b", boot_id="shared"), Member("a", boot_id="shared")
        tick_at("08:30:01")
        assert (a.takes(), sorted(b.takes())) == (["pinned"], ["any", "primary"])


def test_an_edit_moves_nothing_until_it_is_deployed(pair, tick_at):
    a, b = pair
    live = save_environment(EnvironmentSpec(name="live"), by=ADMIN)
    job = make_job(operation=make_operation(agent="a"), environment="live")
    deploy(job.project, live, by=ADMIN)
    edit(job.operation, agent="b")
    tick_at("09:00")
    assert (b.takes(), a.takes()) == ([], ["job"])
    deploy(job.project, live, by=ADMIN)
    tick_at("10:00")
    assert (a.takes(), b.takes()) == ([], ["job"])
