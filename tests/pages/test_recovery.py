from dataclasses import replace
from datetime import UTC, datetime

import pytest

from scheduling.actions.operations import save_operation
from scheduling.actions.starting import run_operation
from scheduling.actions.toggles import switch_off
from scheduling.engine.rescue import AGENT_SILENT
from scheduling.messages import Chunk, StepResult
from scheduling.models import Mark, Run
from scheduling.specs import OperationSpec
from tests.pages.dialog import Dialog
from tests.pages.log import text_in
from tests.support.factories import ADMIN, make_operation, tick

STEPS = [{"name": name, "kind": "command", "command": name} for name in ("get", "load", "tell")]


@pytest.fixture
def failed(visitor, agent, clock):
    run = run_operation(make_operation(steps=STEPS), by=ADMIN)
    tick()
    [assignment] = agent.claim()
    now = clock.now
    steps = [
        StepResult("get", "succeeded", "", now, now, 0, {"ROWS": "12"}),
        StepResult("load", "failed", "", now, now, 1),
        StepResult("tell", "skipped"),
    ]
    chunks = [Chunk(position=2 * n, step=n % 2, at=now, text=f"{n}\n") for n in range(4)]
    agent.held = {}
    agent.exchange([replace(agent.report(assignment, "failed"), steps=steps, chunks=chunks)])
    return run


def test_each_step_has_its_own_log_and_handed_on_values(visitor, failed):
    assert "ROWS=12" in visitor.open(f"/runs/{failed.pk}/").text_of("steps")
    page = visitor.open(f"/runs/{failed.pk}/?step=2")
    assert "Output of load" in page.text_of("output")
    log = visitor.client.get(page.find(f"log-{failed.pk}").attributes["data-source"]).json()
    assert (text_in(log), log["has_earlier"]) == ("1\n3", False)
    assert visitor.client.get(f"/runs/{failed.pk}/log/?step=3").json()["lines"] == []


@pytest.mark.parametrize(
    ("start", "done"), [("whole", []), ("failed", ["get"]), ("after", ["get", "load"])]
)
def test_a_restart_begins_where_it_is_asked_to_and_links_both_ways(visitor, failed, start, done):
    dialog = Dialog(visitor, f"/runs/{failed.pk}/restart/")
    assert "From “load”" in dialog.page.text
    dialog.answer({"start": start})
    new = Run.objects.get(restart_of=failed)
    assert list(new.settled.done) == done
    assert f"Restart ofRun #{failed.pk}" in visitor.open(dialog.redirect).text
    assert f"Restarted asRun #{new.pk}" in visitor.open(f"/runs/{failed.pk}/").text


def test_the_deployed_revision_is_offered_once_it_differs(visitor, failed):
    url, operation = f"/runs/{failed.pk}/restart/", failed.operation
    assert Dialog(visitor, url).page.options("revision") == ["own"]
    spec = OperationSpec.take(operation.spec, description="Mended.")
    save_operation(operation.project, spec, by=ADMIN, operation=operation)
    Dialog(visitor, url).answer({"revision": "deployed"})
    assert Run.objects.get(restart_of=failed).revision.number == 2


def test_marking_as_succeeded_needs_a_reason(visitor, failed):
    dialog = Dialog(visitor, f"/runs/{failed.pk}/succeeded/")
    assert "required" in dialog.answer().text_of("notes-reason")
    dialog.answer({"reason": "Loaded by hand."})
    page = visitor.open(f"/runs/{failed.pk}/")
    assert "by ada: Loaded by hand." in page.text_of("reason")
    assert "Mark as succeeded" not in page.text_of("heading")


def test_a_run_is_marked_as_lost_only_while_its_agent_is_silent(visitor, agent):
    run = run_operation(make_operation(), by=ADMIN)
    tick()
    agent.claim()
    assert "Mark as lost" not in visitor.open(f"/runs/{run.pk}/").text
    Run.objects.update(reason_code=AGENT_SILENT)
    assert "Mark as lost" in visitor.open(f"/runs/{run.pk}/").text
    visitor.confirm(f"/runs/{run.pk}/lost/")
    assert Run.objects.get().state == "lost"


def test_a_mark_is_set_in_the_viewers_zone_and_cleared(visitor):
    settings = {"HISTORICALSTARTDATE": {"type": "date", "default": "2020-01-01"}}
    operation = make_operation(data_window=True, settings=settings)
    page = f"/operations/{operation.pk}/"
    url = f"{page}marks/{operation.deployments.get().environment_id}/"
    visitor.client.cookies["rota_zone"] = "Asia/Tokyo"
    dialog = Dialog(visitor, url)
    assert "would skip data" in dialog.answer({"at": "2999-01-01T00:00"}).text_of("notes-at")
    dialog.answer({"at": "2021-05-06T09:00"})
    assert Mark.objects.get().at == datetime(2021, 5, 6, tzinfo=UTC)
    assert "Set by ada" in visitor.open(page).text_of("marks")
    visitor.confirm(f"{url}clear/")
    assert "None yet" in visitor.open(page).text_of("marks")


def test_restarting_names_the_pause_that_it_overrules(visitor, failed):
    switch_off(failed.operation, by=ADMIN, reason="under repair")
    assert "under repair" in Dialog(visitor, f"/runs/{failed.pk}/restart/").page.text_of("paused")
