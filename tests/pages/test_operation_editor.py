import pytest

from scheduling.models import Job, Operation, ValueKind
from tests.pages.html import Page
from tests.support.factories import make_job, make_operation, make_project, make_schedule
from tests.values.support import store

STEPS = [
    {"name": "get", "kind": "command", "argv": ["echo", "a\rb", ""], "stdin": "dos\r\nlines\r\n"},
    {
        "name": "call",
        "kind": "python",
        "function": "a:b",
        "args": [None, "", "1", 1, "null", {"a": [None]}],
        "kwargs": {"none": None, "empty": "", "truth": False},
        "stage": "wide",
    },
    {"name": "ping", "kind": "http", "url": "https://example.com", "headers": {"X-A": " b "}},
    {"name": "count", "kind": "sql", "connection": "main", "statements": ["SELECT 1", "SELECT 2"]},
    {"name": "mail", "kind": "email", "to": "a@example.com", "subject": "Hi", "attach": "count"},
    {"name": "child", "kind": "operation", "operation": "inner", "profile": "quick"},
]
SETTINGS = {
    "SIZE": {"type": "integer", "default": 5, "description": "two\nlines"},
    "NOTE": {"default": ""},
    "MODE": {"type": "choice", "choices": [" a", "b"], "default": " a"},
    "DRY": {"type": "boolean", "default": False},
    "profile": {"default": "x"},
}
VALUES = {"SIZE": 9, "NOTE": "", "MODE": " a", "DRY": "yes", "profile": "a\r\nb"}
EXTRA = {"name": "extra", "kind": "command", "command": "true"}
PROFILE = {
    "settings": VALUES,
    "skip_steps": ["get"],
    "add_steps": [{"after": "get", "step": EXTRA}],
}


@pytest.fixture
def job(visitor, tmp_path):
    make_project()
    store(ValueKind.CONNECTION, "main", f"sqlite:///{tmp_path}/data.db")
    make_operation("inner", profiles={"quick": {}})
    operation = make_operation(
        steps=STEPS, settings=SETTINGS, stages={"wide": {"limit": 2}}, profiles={"a/b": PROFILE}
    )
    return make_job(operation=operation, profile="a/b", values=VALUES)


def saved(job):
    return Operation.objects.get(pk=job.operation_id).spec


def profile_url(job, action="", name="a/b"):
    return f"/operations/{job.operation_id}/profile/{action}?name={name}"


def test_saving_an_untouched_form_alters_nothing(visitor, job):
    for url in (f"/operations/{job.operation_id}/edit/", profile_url(job), f"/jobs/{job.pk}/edit/"):
        visitor.save(url)
        assert saved(job).dump() == job.operation.spec.dump()
        assert Job.objects.get().spec.dump() == job.spec.dump()


def test_menus_offer_connections_profiles_and_earlier_queries(visitor, job):
    url = f"/operations/{job.operation_id}/edit/"
    page = visitor.open(url)
    assert page.options("steps.3.connection") == ["", "main"]
    assert page.options("steps.5.operation") == ["", "inner", "load"]
    assert page.options("steps.5.profile") == ["", "quick"]
    assert page.options("steps.4.attach") == ["", "count"]
    moved = Page(visitor.submit(url, {"_edit": "up steps 4", "steps.4.attach": ""}))
    assert moved.options("steps.4.attach") == [""]


def test_renaming_steps_and_settings_keeps_what_names_them_attached(visitor, job):
    typed = {"steps.0.name": "fetch", "steps.3.name": "tally", "settings.0.key": "BATCH"}
    visitor.save(f"/operations/{job.operation_id}/edit/", typed)
    profile = saved(job).profiles["a/b"]
    assert (profile.skip_steps, profile.add_steps[0].after) == (("fetch",), "fetch")
    assert profile.settings["BATCH"] == Job.objects.get().spec.values["BATCH"] == "9"
    assert saved(job).steps[4].attach == "tally"


def test_removing_a_step_that_a_profile_names_is_refused(visitor, job):
    page = visitor.refused(f"/operations/{job.operation_id}/edit/", {"steps.~order": "2"})
    assert "Nothing was saved" in page.text
    assert len(saved(job).steps) == len(STEPS)


def test_the_profile_editor_shows_defaults_resulting_steps_and_jobs(visitor, job):
    page = visitor.open(profile_url(job))
    assert "5 The setting's default" in page.text_of("line-settings.SIZE")
    assert job.name in page.text_of("users")
    typed = {"add_steps.0.place": "before call", "add_steps.0.step.command": ""}
    steps = visitor.preview(profile_url(job), typed | {"skip_steps": "ping"}).find("resulting")
    assert [row.text for row in steps.all("li")][:4] == [
        "getCommand",
        "extra Added",
        "callPython function",
        "ping Skipped",
    ]


def test_a_profile_is_created_renamed_copied_disabled_and_deleted(visitor, job):
    new = f"/operations/{job.operation_id}/profile/new/"
    refused = visitor.refused(new, {"name": "big", "settings.SIZE": "huge"})
    assert "whole number" in refused.text_of("notes-settings.SIZE")
    visitor.save(new, {"name": "big", "settings.SIZE": "50"})
    assert saved(job).profiles["big"].dump() == {"settings": {"SIZE": 50}}
    visitor.save(profile_url(job), {"name": "used"})
    assert Job.objects.get().spec.profile == "used"
    visitor.press(profile_url(job, "copy/", "big"))
    visitor.confirm(profile_url(job, "delete/", "big"))
    assert "in use by the job" in visitor.confirm(profile_url(job, "delete/", "used"))
    assert "will be skipped" in visitor.press(profile_url(job, "toggle/", "used&to=off"))
    visitor.confirm(profile_url(job, "toggle/", "used&to=off"))
    enabled = {name: profile.enabled for name, profile in saved(job).profiles.items()}
    assert enabled == {"used": False, "big copy": True}


def test_a_jobs_form_asks_for_a_required_setting_of_the_chosen_operation(visitor):
    operation = make_operation(settings={"HOST": {}})
    url = f"/jobs/add/?project={operation.project_id}"
    typed = {"name": "j", "operation": "load", "schedule": make_schedule().name}
    assert "required" in visitor.refused(url, typed).text_of("notes-values.HOST")
    visitor.save(url, typed | {"values.HOST": "db1"})
    assert Job.objects.get().spec.values == {"HOST": "db1"}


def test_many_operations_join_a_schedule_together_or_not_at_all(visitor):
    make_operation("load", settings={"HOST": {}})
    make_operation("ping")
    url = f"/schedules/{make_schedule().pk}/add/"
    rows = Page(visitor.submit(url, {"_edit": 'pick operations ["ping", "load", "load"]'}))

    def send(first, second):
        typed = {"operations.1.values.HOST": first, "operations.2.values.HOST": second}
        data = rows.form_data(typed | {"operations.0.arguments": "-v"})
        return Page(visitor.client.post(url, dict(data.lists())))

    assert "required" in send("a", "").text_of("notes-operations.2.values.HOST")
    assert "on this schedule already" in send("a", "a").text_of("row-operations.2")
    assert not Job.objects.exists()
    send("a", "b")
    jobs = Job.objects.order_by("pk")
    assert [(job.operation.name, job.spec.values, job.spec.arguments) for job in jobs] == [
        ("ping", {}, ("-v",)),
        ("load", {"HOST": "a"}, ()),
        ("load", {"HOST": "b"}, ()),
    ]
    assert len({job.next_due_at for job in jobs}) == 1
