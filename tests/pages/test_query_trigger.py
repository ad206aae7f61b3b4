import pytest

from scheduling.models import Job, Schedule
from tests.pages.html import Page
from tests.support.factories import make_schedule
from tests.values.support import store

QUERY = "SELECT '2030-03-05 07:15'"


@pytest.fixture
def editor(visitor, tmp_path):
    (file := tmp_path / "bank.sqlite3").touch()
    store("connection", "bank", f"sqlite:///{file}")
    trigger = {"kind": "sql", "connection": "bank", "query": QUERY}
    return f"/schedules/{make_schedule(triggers=[trigger], timezone='Asia/Tokyo').pk}/edit/"


def test_the_trigger_has_a_menu_of_connections_and_help(visitor, editor):
    page = visitor.open(editor)
    assert page.options("triggers.0.connection") == ["", "bank"]
    assert ":last_run" in page.text_of("query-help")


def test_a_preset_keeps_the_chosen_connection(visitor, editor):
    page = Page(visitor.submit(editor, {"_edit": "preset triggers.0 The next row of a table"}))
    assert page.form_data()["triggers.0.connection"] == "bank"
    assert ":now" in page.form_data()["triggers.0.query"]


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("SELECT '2030-03-06 08:00'", "would be Wed 6 Mar 2030 08:00 JST"),
        ("SELECT at FROM nowhere", "no such table: nowhere"),
        ("", "Query: This is required."),
    ],
)
def test_the_test_button_puts_the_typed_query_and_saves_nothing(visitor, editor, query, answer):
    assert answer in visitor.preview(editor, {"triggers.0.query": query}, show="trial").text
    assert Schedule.objects.get().spec.triggers[0].query == QUERY


def test_a_new_job_tests_its_query_in_the_project_that_is_typed(visitor, editor):
    trigger = {"~kind": "sql", "connection": "bank", "query": QUERY}
    typed = {f"triggers.0.{key}": value for key, value in trigger.items()}
    assert "07:15" in visitor.preview("/jobs/new/", typed, show="trial").text
    elsewhere = visitor.preview("/jobs/new/", typed | {"project": "other"}, show="trial")
    assert "no connections" in elsewhere.text
    visitor.save("/jobs/new/", typed | {"name": "ask", "command": "true"})
    assert Job.objects.get().cues.get().kind == "sql"
