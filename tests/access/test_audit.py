from dataclasses import replace

import pytest
from django.urls import reverse

from scheduling.actions.calendars import save_calendar
from scheduling.actions.operations import save_operation
from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off
from scheduling.actions.values import save_value
from scheduling.actions.versions import Outdated, Version
from scheduling.audit import differences
from scheduling.models import AgentGroup, AuditEntry, Environment, Operation, Queue, Role, User
from scheduling.specs import CalendarSpec, OperationSpec
from scheduling.specs.stored_values import ConnectionSpec, SecretSpec, VariableSpec
from tests.access.support import editor, member, visiting
from tests.pages.html import Page
from tests.support.factories import ADMIN, make_job, make_operation, make_project


def revise(operation, by, **fields):
    spec = OperationSpec.parse(operation.spec.dump() | fields)
    return save_operation(operation.project, spec, by=by, operation=operation)


def command(name, text):
    return {"name": name, "kind": "command", "command": text}


def test_an_entry_gives_each_field_that_changed_and_knows_steps_by_name():
    steps = [command("first", "true"), command("run", "echo bye")]
    revise(make_operation(), ADMIN, steps=steps, description="Nightly")
    assert set(differences(AuditEntry.objects.latest("pk"))) == {
        ("description", None, "Nightly"),
        ("steps", "run", "first, run"),
        ("steps › run › command", "echo hello", "echo bye"),
        ("steps › first › kind", None, "command"),
        ("steps › first › command", None, "true"),
    }


def test_a_tab_and_the_list_say_who_did_what_and_through_what():
    job, other = make_job(), make_job("other")
    revise(job.operation, editor(), steps=[command("run", "echo <b>bye</b>")])
    switch_off(job, by=member(Role.OPERATOR), reason="Moving house")
    run = run_job(job, by=replace(member(Role.OPERATOR), via="api"))
    run_job(other, by=ADMIN)
    reader = visiting(member(Role.VIEWER))
    tab = reader.open(reverse("job-changes", args=[job.pk]))
    started, switched, created = (tab.text_of(f"row-{pk}") for pk in tab.row_ids())
    assert f"operator Api StartedRun {run.pk}".replace(" ", "") in started.replace(" ", "")
    assert "reason Moving house" in switched
    assert "Created" in created
    assert len(reader.open(reverse("operation-changes", args=[job.operation_id])).row_ids()) == 5
    [found] = reader.open(f"{reverse('audit')}?q=editor+bye").row_ids()
    fields = reader.open(reverse("audit-entry", args=[found])).text_of("fields")
    assert "steps › run › command echo hello echo <b>bye</b>" in fields


def test_no_secret_is_recorded_and_the_organisations_entries_are_for_administrators(visitor):
    for text in ("hunter2", "hunter3"):
        save_value(make_project(), SecretSpec(name="KEY", value=text), by=ADMIN)
        save_value(
            make_project(), ConnectionSpec(name="db", value=f"mysql://u:{text}@h/d"), by=ADMIN
        )
    run_job(make_job(operation=make_operation(settings={"KEY": {"type": "secret"}})), by=ADMIN)
    assert "hunter" not in str(list(AuditEntry.objects.values()))
    visitor.save(reverse("user-new"), {"username": "newcomer"})
    assert "newcomer" in visitor.open(reverse("audit")).text_of("list")
    assert "newcomer" not in visiting(member(Role.OWNER)).open(reverse("audit")).text_of("list")


def test_in_each_editor_the_second_to_save_is_told_and_may_then_save_again(visitor):
    job = make_job(queue="line", operation=make_operation(profiles={"p": {}}))
    calendar = save_calendar(job.project, CalendarSpec(name="days"), by=ADMIN)
    value = save_value(job.project, VariableSpec(name="A"), by=ADMIN)
    things = (job, job.operation, job.schedule, job.project, calendar, Environment.objects.get())
    editors = {reverse(f"{each.scope}-edit", args=[each.pk]): "description" for each in things}
    editors |= {
        reverse("operation-profile", args=[job.operation_id]) + "?name=p": "description",
        reverse("agent-group-edit", args=[AgentGroup.objects.get().pk]): "description",
        reverse("queue-edit", args=[Queue.objects.get().pk]): "width",
        reverse("value-edit", args=[value.pk]): "value",
        reverse("user-edit", args=[User.objects.get().pk]): "first_name",
        reverse("pause-new", args=["job", job.pk]): "reason",
        reverse("settings"): "override",
    }
    for url, field in editors.items():
        first, second = ("Europe/Paris", "Asia/Tokyo") if field == "override" else ("7", "8")
        stale = visitor.open(url).form_data({field: second})
        visitor.save(url, {field: first})
        refusal = visitor.client.post(url, dict(stale.lists()))
        assert refusal.status_code == 422, url
        assert "while you were editing" in refusal.text
        assert visitor.open(url).form_data()[field] == first
        again = visitor.client.post(url, dict(Page(refusal).form_data().lists()))
        assert again.status_code == 302
        assert visitor.open(url).form_data()[field] == second


def test_a_faulty_form_keeps_the_version_that_it_began_with(visitor):
    operation = make_operation()
    url = reverse("operation-edit", args=[operation.pk])
    stale = visitor.open(url).form_data({"name": ""})
    revise(operation, ADMIN, description="Theirs")
    mended = Page(visitor.client.post(url, dict(stale.lists()))).form_data({"name": "load"})
    assert "while you were editing" in visitor.client.post(url, dict(mended.lists())).text


def test_any_interface_can_ask_for_the_check_and_a_toggle_does_not_trip_it():
    operation = make_operation()
    by = replace(editor(), expects=Version.of(Operation, operation.pk).now())
    switch_off(operation, by=ADMIN)
    revise(operation, by, description="First")
    with pytest.raises(Outdated, match="editor changed this"):
        revise(operation, by, description="Second")
