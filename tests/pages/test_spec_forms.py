from typing import Annotated, Any, Literal

import pytest
from django.template.loader import render_to_string
from pydantic import Field

from console.forms import SpecForm
from scheduling.recurrence import TRIGGER_KINDS
from scheduling.shapes import Hint, Invalid, Name, Spec, Text
from scheduling.specs import JobSpec, OperationSpec, ProjectSpec, ScheduleSpec
from tests.pages.html import Page


class Setting(Spec):
    type: Literal["text", "integer"] = "text"
    default: Text | None = None
    required: bool = True


class Everything(Spec):
    """Shapes that no spec of the product has yet."""

    greeting: Text = "hello"
    settings: dict[Name, Setting] = Field({}, title="Settings")
    variables: dict[Name, Text] = Field({}, title="Variables")
    keywords: dict[str, Any] = {}
    command: Text | tuple[Text, ...] | None = None
    exit_codes: tuple[int, ...] = (0,)
    enabled: bool | None = None
    fallback: Annotated[Setting | None, Hint(advanced=True)] = None


def drawn(form):
    return Page(render_to_string("forms/fields.html", {"form": form}))


def sent(spec, data, typed=None, **options):
    """The form as the server sees it after a browser has shown it and sent it back."""
    page = drawn(SpecForm(spec, **options).fill(data))
    return SpecForm(spec, **options).receive(page.form_data(typed))


def edited(form, *requests):
    for request in requests:
        form.edit(request)
        form = form.blank().receive(drawn(form).form_data())
    return form


def problems(form):
    with form.showing_problems():
        form.parse()
    return form.errors


def schedule(*triggers, **rest):
    return {"name": "s", "triggers": list(triggers), **rest}


def operation(*names):
    return {"name": "o", "steps": [{"name": n, "kind": "command", "command": n} for n in names]}


CRON = {"kind": "cron", "expression": "0 9 * * *"}
AWKWARD = '\n  echo "</textarea>&amp;" \\\n\tdone\n'
PRESETS = [preset for kind in TRIGGER_KINDS.values() for preset in kind.presets.values()]


@pytest.mark.parametrize(
    ("spec", "data"),
    [
        *((ScheduleSpec, schedule(preset)) for preset in PRESETS),
        (ScheduleSpec, schedule({"kind": "once", "at": "2031-05-06T07:08:09"}, CRON)),
        (ScheduleSpec, schedule({"kind": "daily", "times": ["01:07", "23:59:30"], "every": 3})),
        (ScheduleSpec, schedule({"kind": "interval", "every": "90s", "start": "2031-01-01T00:00"})),
        (
            ScheduleSpec,
            schedule(
                CRON,
                timezone="Asia/Tokyo",
                calendar="banking",
                start_date="2031-01-01",
                expires_at="2032-01-01T10:00",
                skip_closed_days=True,
            ),
        ),
        (OperationSpec, operation("a", "b") | {"timeout": "90m", "overlap": "allow"}),
        (
            OperationSpec,
            {"name": "o", "steps": [{"name": "a", "kind": "command", "command": AWKWARD}]},
        ),
        (ProjectSpec, {"name": "p", "description": "two\nlines", "retention": {"logs": "2d"}}),
        *(
            (JobSpec, {"name": "j", "operation": "o", "schedule": "s", "arguments": arguments})
            for arguments in ([], ["--full", " a b "], ["", "x"], ["two\nlines"])
        ),
        (Everything, {}),
        (
            Everything,
            {
                "greeting": "",
                "settings": {"items": {"type": "integer", "required": False}, "a.b": {}},
                "variables": {"EMPTY": "", "LONG": "two\nlines"},
                "keywords": {"number": 1, "text": "1", "nested": {"a": [True]}},
                "command": ["ls", "-l"],
                "exit_codes": [],
                "enabled": False,
                "fallback": {},
            },
        ),
    ],
)
def test_a_form_sent_back_unchanged_gives_the_same_spec(spec, data):
    original = spec.parse(data)
    assert sent(spec, original.dump()).parse().dump() == original.dump()


def test_every_kind_of_trigger_is_offered():
    page = drawn(SpecForm(ScheduleSpec).fill(schedule(CRON)))
    assert page.options("triggers.0.kind") == list(TRIGGER_KINDS)


def test_a_problem_stands_beside_its_field_with_the_text_kept():
    form = sent(ScheduleSpec, schedule(CRON), {"triggers.0.expression": "61 * * * *"})
    assert list(problems(form)) == ["triggers.0.expression"]
    page = drawn(form)
    assert "61" in page.text_of("notes-triggers.0.expression")
    assert page.form_data()["triggers.0.expression"] == "61 * * * *"


def test_a_problem_follows_its_row_when_rows_move():
    form = edited(sent(OperationSpec, operation("a", "b"), {"steps.1.command": ""}), "up steps 1")
    assert problems(form) == {"steps.1.command": ["This is required."]}


def test_a_problem_with_no_field_goes_on_top():
    form = sent(ProjectSpec, {"name": "p"})
    with form.showing_problems():
        raise Invalid.at("jobs", "Nightly", message="It would collide.")
    assert "jobs.Nightly: It would collide." in drawn(form).text_of("form-problems")


def test_advanced_fields_unfold_for_a_value_or_a_problem():
    def unfolded(form, heading="timeouts-and-retries"):
        problems(form)
        return "open" in drawn(form).find(f"advanced-{heading}").attributes

    assert not unfolded(sent(OperationSpec, operation("a")))
    assert unfolded(sent(OperationSpec, operation("a"), {"timeout": "1h"}))
    assert unfolded(sent(OperationSpec, operation("a"), {"retention.runs": "soon"}), "after-a-run")


def test_rows_are_added_moved_and_removed():
    form = sent(OperationSpec, operation("a", "b", "c"))
    form = edited(form, "remove steps 1", "down steps 0", "add steps")
    assert [step.get("name") for step in form.data()["steps"]] == ["c", "a", None]


def test_another_kind_keeps_only_the_fields_that_mean_the_same():
    daily = schedule({"kind": "daily", "every": 2, "times": ["06:30"]})
    for kind, kept in [("weekly", {"every": "2", "times": ["06:30"]}), ("interval", {})]:
        form = edited(sent(ScheduleSpec, daily, {"triggers.0.kind": kind}), "kind triggers.0")
        trigger = form.data()["triggers"][0]
        assert trigger["kind"] == kind
        assert {key: trigger[key] for key in ("every", "times") if key in trigger} == kept


def test_a_preset_fills_its_trigger():
    form = edited(sent(ScheduleSpec, schedule(CRON)), "preset triggers.0 Every minute")
    assert form.parse().triggers[0].expression == "* * * * *"


def test_only_the_chosen_alternative_is_read():
    typed = {"triggers.0.~0": "Repeating", "triggers.0.repeat.every": "1h"}
    form = sent(ScheduleSpec, schedule({"kind": "daily", "times": ["06:30"]}), typed)
    assert form.parse().dump()["triggers"] == [{"kind": "daily", "repeat": {"every": "1h"}}]


def test_a_page_supplies_choices_by_pattern():
    sql = {"kind": "sql", "connection": "gone", "query": "SELECT 1"}
    form = SpecForm(ScheduleSpec, choices={"*.connection": {"main": "Main"}}).fill(schedule(sql))
    assert drawn(form).options("triggers.0.connection") == ["", "main", "gone"]


def test_a_name_used_twice_in_a_mapping_is_refused():
    form = sent(Everything, {"variables": {"A": "1", "B": "2"}}, {"variables.1.key": "A"})
    assert problems(form) == {"variables.1.key": ["Another row has this name."]}


@pytest.mark.parametrize("request_", ["", "up", "add nowhere", "remove steps 9", "kind steps.0"])
def test_an_edit_that_makes_no_sense_changes_nothing(request_):
    form = sent(OperationSpec, operation("a"))
    assert edited(form, request_).parse().dump() == operation("a")
