from scheduling.actions.operations import save_operation
from scheduling.actions.runs import Excuse, mark_succeeded
from scheduling.actions.starting import run_job
from scheduling.specs import OperationSpec
from tests.support.factories import ADMIN, HandDrivenAgent, make_job, make_operation


def ran(job, agent, state="succeeded", output=""):
    run = run_job(job, by=ADMIN)
    agent.work(state, output, reason="" if state == "succeeded" else "It broke.")
    return run


def test_the_error_quotes_the_last_lines_of_the_step_that_failed(visitor, agent):
    run = ran(make_job(), agent, "failed", "early\na\nb\n\x1b[31m<i>no disk</i>\x1b[0m\n\n")
    error = visitor.open(f"/runs/{run.pk}/").text_of("reason")
    assert "It broke." in error and "<i>no disk</i>" in error and "Restart from “run”" in error
    assert "early" not in error and "[31m" not in error


def test_a_run_is_compared_with_the_last_one_that_really_succeeded(visitor, agent):
    operation = make_operation(command="echo old", settings={"SIZE": {"default": "small"}})
    job = make_job(operation=operation)
    first = ran(job, agent)
    assert "What changed" not in visitor.open(f"/runs/{first.pk}/").text
    success = ran(job, agent)
    assert "are the same" in visitor.open(f"/runs/{success.pk}/").text_of("changes")

    edited = operation.spec.to_json().replace("old", "new").replace("small", "large")
    spec = OperationSpec.model_validate_json(edited)
    save_operation(operation.project, spec, by=ADMIN, operation=operation)
    mark_succeeded(ran(job, agent, "failed"), Excuse(reason="Done by hand"), by=ADMIN)
    failure = ran(job, HandDrivenAgent("spare"), "failed")
    ran(job, agent)
    changes = "".join(visitor.open(f"/runs/{failure.pk}/").text_of("changes").split())
    for expected in (f"Run#{success.pk}", "Revision12", "Agentagentspare", "SIZEsmalllarge"):
        assert expected in changes
    assert "−command:echoold+command:echonew" in changes


def test_a_search_that_is_too_long_is_refused(visitor, agent):
    url = f"/runs/{ran(make_job(), agent, output='a b').pk}/log/"
    assert visitor.client.get(url, {"find": "A B"}).json() == {"found": [0], "has_more": False}
    assert visitor.client.get(url, {"find": "x" * 201}).status_code == 400


def test_an_editor_unfolds_only_the_headings_under_which_something_is_set(visitor):
    page = visitor.open(f"/operations/{make_operation(queue='loads').pk}/edit/")
    assert "open" in page.find("advanced-overlap-and-queueing").attributes
    assert "open" not in page.find("advanced-where-it-runs").attributes
    assert "Only on the primary" in page.text_of("advanced-where-it-runs")
