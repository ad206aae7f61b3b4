import pytest

from scheduling.actions.jobs import save_job
from scheduling.actions.operations import delete_operation
from scheduling.actions.runs import Excuse, mark_succeeded
from scheduling.actions.toggles import switch_off
from scheduling.engine.chains import give_up_waiting
from scheduling.engine.notice import notice
from scheduling.models import Job, Run
from scheduling.shapes import Invalid
from scheduling.specs import JobSpec
from tests.runs.support import edit, inputs_of, order, runs, started
from tests.runs.test_windows import SETTINGS
from tests.support.factories import ADMIN, make_job, make_operation, make_project
from tests.values.support import make_environment


def chain(operation, *followed, **after):
    data = {"name": f"then {operation}", "operation": operation}
    spec = JobSpec.parse(data | {"after": {"operations": followed, **after}})
    return save_job(make_project(), spec, by=ADMIN)


@pytest.fixture
def operations(agent):
    return {name: make_operation(name) for name in "abc"}


@pytest.fixture
def complete(agent, clock, operations):
    def run_to_its_end(name, state="succeeded", **fields):
        run = order(operations[name], **fields)
        agent.work(state)
        notice(clock.now)
        return run

    return run_to_its_end


def chained():
    return Run.objects.filter(origin="chained").order_by("pk")


@pytest.mark.parametrize(
    ("on", "cues"),
    [
        ("success", ["succeeded"]),
        ("failure", ["failed", "timed_out"]),
        ("end", ["succeeded", "failed", "timed_out", "cancelled"]),
    ],
)
def test_a_job_without_a_schedule_starts_on_the_endings_that_it_names(complete, on, cues):
    assert chain("b", "a", on=on).next_due_at is None
    for state in ("succeeded", "failed", "timed_out", "cancelled"):
        complete("a", state)
    assert [run.follows.state for run in chained()] == cues


def test_it_inherits_the_business_date_and_window(agent, complete, operations):
    edit(operations["a"], data_window=True, settings=SETTINGS)
    chain("b", "a")
    cause = complete("a", as_of="2030-01-31")
    cause.refresh_from_db()
    inputs = inputs_of(started(agent))
    assert (str(inputs.business_date), inputs.window) == ("2030-01-31", cause.settled.window)


def test_it_keeps_its_schedule_too(agent, clock, complete, operations):
    job = make_job(operation=operations["b"], after={"operations": "a"})
    complete("a")
    agent.work()
    clock.set("09:00")
    agent.work()
    assert [run.origin for run in job.runs.order_by("pk")] == ["chained", "scheduled"]


def test_a_chain_stays_in_its_environment(complete, operations):
    chain("b", "a")
    test = make_environment("test")
    edit(operations["a"], description="deployed in both")
    complete("a", environment=test)
    assert not chained()


def test_several_must_succeed_for_the_same_date_and_start_it_once(complete):
    chain("c", "a", "b", until="06:00")
    complete("a", as_of="2030-03-01")
    complete("b", as_of="2030-03-02")
    complete("b", "failed", as_of="2030-03-01")
    assert not chained()
    complete("b", as_of="2030-03-01")
    complete("a", as_of="2030-03-01")
    assert [str(run.business_date) for run in chained()] == ["2030-03-01"]


def test_a_wait_that_reaches_its_limit_is_recorded_as_missed(complete, clock):
    chain("c", "a", "b", until="06:00")
    complete("a", timezone="Europe/Paris")
    for time in ("2030-03-05 04:59", "2030-03-05 05:01", "2030-03-05 05:02"):
        assert chained().count() == (time > "2030-03-05 05:01")
        clock.set(time)
        give_up_waiting(clock.now)
    complete("b", as_of="2030-03-04")
    assert chained().get().reason == (
        "Missed: b had not succeeded for 2030-03-04 by 06:00 (Europe/Paris)."
    )


def test_a_job_that_is_switched_off_is_skipped_with_the_reason(complete):
    switch_off(chain("b", "a"), by=ADMIN, reason="repairs")
    complete("a")
    assert (chained().get().state, "repairs" in chained().get().reason) == ("skipped", True)


def test_marking_a_run_as_succeeded_lets_its_chain_go_on(complete, clock):
    chain("b", "a")
    chain("c", "a", on="end")
    mark_succeeded(complete("a", "failed"), Excuse(reason="fixed"), by=ADMIN)
    notice(clock.now)
    assert [run.operation.name for run in chained()] == ["c", "b"]


def test_loops_are_refused_even_through_a_child(operations):
    chain("b", "a")
    with pytest.raises(Invalid, match=r"^after\.operations: This would make a loop"):
        chain("a", "b", on="failure")
    with pytest.raises(Invalid, match="loop: c → c"):
        chain("c", "c")
    with pytest.raises(Invalid, match=r"“then b”.*loop"):
        edit(operations["b"], steps=[runs("a")])


def test_a_chain_follows_a_rename_and_prevents_a_deletion(complete, operations):
    job = chain("b", "a")
    edit(operations["a"], name="first")
    assert Job.objects.get(pk=job.pk).chain.operations == ("first",)
    complete("a")
    assert chained().count() == 1
    with pytest.raises(Invalid, match="no operation “first” to follow"):
        delete_operation(operations["a"], by=ADMIN)


def test_a_job_needs_a_schedule_or_something_to_follow():
    with pytest.raises(Invalid, match=r"^schedule: This is required, unless"):
        JobSpec.parse({"name": "j", "operation": "a"})
    with pytest.raises(Invalid, match=r"^after\.until: Give the time"):
        JobSpec.parse({"name": "j", "operation": "c", "after": {"operations": ["a", "b"]}})


def test_the_pages_show_a_job_that_has_no_schedule(complete, admin_client, operations):
    job = chain("c", "a", "b", until="06:00")
    complete("a")
    for address in ("/jobs/", f"/jobs/{job.pk}/", f"/operations/{operations['c'].pk}/"):
        assert "When a and b have all succeeded, until 06:00" in admin_client.get(address).text
    assert "Waiting for b to succeed for 2030-03-04" in admin_client.get(f"/jobs/{job.pk}/").text
    assert admin_client.get(f"/jobs/{job.pk}/edit/").status_code == 200
