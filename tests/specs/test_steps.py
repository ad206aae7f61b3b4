import pytest

from scheduling.shapes import Invalid, Unquoted
from scheduling.specs import OperationSpec

RUN = {"name": "a", "kind": "command", "command": "true"}
KINDS = {
    "command": {"command": "true"},
    "python": {"function": "reports:build"},
    "http": {"url": "https://example.com"},
    "sql": {"connection": "db", "statements": "SELECT 1"},
    "email": {"to": "ops@example.com", "subject": "Hi"},
    "operation": {"operation": "other"},
}


def step(kind="command", name="b", **fields):
    return {"name": name, "kind": kind, **KINDS.get(kind, {}), **fields}


def operation(*steps, **fields):
    return OperationSpec.parse({"name": "load", "steps": [RUN, *steps], **fields})


def refusal(*steps, **fields):
    with pytest.raises(Invalid) as raised:
        operation(*steps, **fields)
    (problem,) = raised.value.problems
    return str(problem)


def test_every_kind_survives_being_stored():
    spec = operation(*(step(kind, kind) for kind in KINDS))
    assert OperationSpec.model_validate_json(spec.to_json()) == spec


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        (step("shell"), "kind: There is no kind “shell”"),
        (step(name="a"), "name: Another step has this name."),
        (step(command=None), "command: This is required."),
        (step(argv=["ls"]), "argv: Give a command or argv, not both."),
        (step(command="a\0"), "command: Text cannot hold a NUL character."),
        (step(success_codes=[256]), "success_codes.0: Input should be less than or equal to 255."),
        (step("python", function="reports.build"), "function: Write it as module:function"),
        (step("http", url="example.com"), "url: Write a whole address"),
        (step("http", headers={"A b": "c"}), "headers.A b: A header's name is one word"),
        (step("sql", compare_connection="x"), "compare_with: Give the query"),
        (step("email", to="ops"), "to.0: “ops” is not an e-mail address"),
        (step("email", attach="a"), "attach: No SQL step “a” ends before this one."),
        (step(when="day = 1"), "when: This is not a valid expression. To compare, write ==."),
        (step(when="day.real"), "when: Use only values"),
        (step(when="9 ** 9"), "when: Use only values"),
        (step(when="faild('a')"), "when: There is no function “faild”. Did you mean “failed”?"),
        (step(when="is_last_day_of_mont"), "when: There is no fact “is_last_day_of_mont”. Did"),
        (step(when="failed('b')"), "when: No step “b” ends before this one."),
    ],
)
def test_a_faulty_step_is_refused_at_its_field(faulty, message):
    assert refusal(faulty).startswith(f"steps.1.{message}")


def test_a_stage_is_made_of_neighbours_that_do_not_ask_about_each_other():
    first = step(stage="s")
    assert "must be neighbours" in refusal(first, step(name="c"), step(name="d", stage="s"))
    assert "No step “b” ends" in refusal(first, step(name="c", stage="s", when="failed('b')"))
    assert refusal(stages={"s": {"limit": 2}}) == "stages.s: No step is in this stage."


def test_only_unquoted_arguments_are_numbers_and_truths():
    written = [*map(Unquoted, ["1", "-0.5", "1e-05", "true", "007", "1:30"]), "2"]
    assert operation(step("python", args=written)).steps[1].args == (
        *(1, -0.5, 0.00001, True, "007", "1:30", "2"),
    )


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"type": "integer", "default": "many"}, "default: Expected a whole number, not “many”."),
        ({"type": "boolean", "default": "maybe"}, "default: Expected true or false"),
        ({"type": "date", "default": "2030-02-30"}, "default: "),
        ({"type": "choice"}, "choices: Give at least one."),
        ({"choices": ["a"]}, "choices: Only a setting of type choice has choices."),
        ({"type": "choice", "choices": ["a"], "default": "b"}, "default: “b” is not one of: a."),
        ({"default": "a", "required": True}, "required: A setting with a default cannot"),
        ({"type": "integer", "required": False}, "default: Give a default, or mark"),
        ({"type": "secret", "default": "p@ss"}, "default: Give the name of one of the project's"),
    ],
)
def test_a_faulty_setting_is_refused_at_its_field(setting, message):
    assert refusal(settings={"S": setting}).startswith(f"settings.S.{message}")


def test_a_setting_without_a_default_is_required_unless_it_is_optional_text():
    settings = operation(settings={"A": {}, "B": {"required": "false"}}).settings
    assert (settings["A"].required, settings["B"].default) == (True, "")


@pytest.mark.parametrize(
    ("profile", "message"),
    [
        ({"skip_steps": ["z"]}, "skip_steps.0: There is no step “z”."),
        ({"settings": {"S": "1"}}, "settings.S: “load” has no such setting."),
        ({"add_steps": [{"after": "z", "step": step()}]}, "add_steps.0.after: There is no step"),
        ({"add_steps": [{"before": "a", "after": "a", "step": step()}]}, "add_steps.0.after: Give"),
        ({"add_steps": [{"step": RUN}]}, "add_steps: At the step “a”: Another step has this name."),
    ],
)
def test_a_faulty_profile_is_refused_at_its_field(profile, message):
    assert refusal(profiles={"p": profile}).startswith(f"profiles.p.{message}")


def test_a_profile_puts_its_steps_where_it_says():
    places = {"end": {}, "after": {"after": "a"}, "before": {"before": "a"}}
    added = [{"step": step(name=name), **place} for name, place in places.items()]
    arranged = operation(step(), profiles={"p": {"add_steps": added}}).steps_with("p")
    assert [each.name for each in arranged] == ["before", "a", "after", "b", "end"]
