from datetime import timedelta
from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from scheduling.actions.toggles import switch_off
from scheduling.files.apply import apply
from scheduling.files.document import Document
from scheduling.files.problems import MOST_PROBLEMS
from scheduling.files.project_file import ProjectFile, export
from scheduling.models import Calendar, Job, Operation, Pause, Project, Schedule
from scheduling.shapes import Invalid
from tests.support.factories import ADMIN

pytestmark = pytest.mark.usefixtures("db", "clock")

NEVER = {"triggers": [{"kind": "once", "at": "2020-01-01T00:00"}]}
STEPS = {"steps": [{"name": "run", "kind": "command", "command": "true"}]}


@pytest.fixture
def data():
    return Document.open(str(Path(__file__).with_name("warehouse.yaml"))).data


def put(data, **options):
    effects = apply(ProjectFile.parse(data), by=ADMIN, **options)
    return [f"{effect.action} {effect.name}" for effect in effects]


def refusal(data, **options):
    with pytest.raises(Invalid) as error:
        put(data, **options)
    return {problem.place: problem.message for problem in error.value.problems}


def exported():
    return export(Project.objects.get())


def test_applying_later_keeps_start_dates_and_rhythm(data, clock):
    put(data)
    times = dict(Job.objects.values_list("name", "plan"))
    clock.advance("3d")
    assert put(data) == []
    assert dict(Job.objects.values_list("name", "plan")) == times
    assert exported()["schedules"]["often"]["start_date"] == "2030-03-04"


def test_only_pruning_deletes(data):
    put(data)
    assert put({"project": "warehouse"}) == []
    assert Project.objects.get().keep_runs == timedelta(days=400)
    put({"project": "warehouse"}, prune=True)
    assert exported() == {"project": "warehouse"}
    assert not any(kind.objects.exists() for kind in (Calendar, Operation, Schedule, Job))


@pytest.mark.parametrize(
    ("section", "name", "place"),
    [
        ("operations", "ping", "jobs.Liveness.operation"),
        ("schedules", "often", "jobs.Liveness.schedule"),
        ("calendars", "banking", ""),
    ],
)
def test_pruning_what_the_file_still_uses_is_refused(data, section, name, place):
    put(data)
    before = exported()
    del data[section][name]
    assert name in refusal(data, prune=True)[place]
    assert exported() == before


def test_a_job_follows_its_renamed_operation(data):
    put(data)
    data["operations"]["pong"] = data["operations"].pop("ping")
    data["jobs"]["Liveness"]["operation"] = "pong"
    assert put(data, prune=True) == ["created pong", "changed Liveness", "deleted ping"]


def test_late_faults_are_all_named_and_undo_the_rest(data):
    data["jobs"]["Liveness"]["operation"] = "pong"
    data["jobs"]["Nightly load"]["schedule"] = "oftn"
    assert refusal(data) == {
        "jobs.Liveness.operation": "There is no operation “pong”. Did you mean “ping”?",
        "jobs.Nightly load.schedule": "There is no schedule “oftn”. Did you mean “often”?",
    }
    data["schedules"] |= {"a": NEVER, "b": NEVER}
    assert [place.split(".")[1] for place in refusal(data)] == ["a", "b"]
    assert not Project.with_deleted.exists()


@pytest.mark.parametrize(
    ("keys", "place", "cause"),
    [
        ({"project": None}, "project", "required"),
        ({"job": {}}, "job", "Did you mean “jobs”?"),
        ({"jobs": []}, "jobs", "Expected keys"),
        ({"enabled": "perhaps"}, "enabled", "true or false"),
        ({"operations": {"a": None}}, "operations.a.steps", "required"),
        ({"operations": {"a": STEPS | {"name": "b"}}}, "operations.a.name", "key is its name"),
        ({"operations": {"a": STEPS | {"enable": "no"}}}, "operations.a.enable", "“enabled”?"),
        ({"operations": {"a": STEPS, "a ": STEPS}}, "operations.a ", "Another operation"),
        ({"calendars": {"a": {"enabled": "no"}}}, "calendars.a.enabled", "no such key"),
    ],
)
def test_a_fault_is_placed_and_explained(keys, place, cause):
    problems = refusal({"project": "warehouse"} | keys)
    assert list(problems) == [place]
    assert cause in problems[place]


def test_a_flood_of_problems_is_cut_short():
    problems = refusal({"project": "p", "operations": {f"o{n}": {} for n in range(500)}})
    assert len(problems) == MOST_PROBLEMS + 1
    assert "first 50" in problems[""]


@pytest.mark.parametrize("kind", [Project, Operation, Schedule, Job])
def test_a_toggle_moves_only_when_the_file_states_it(data, kind):
    del data["jobs"]["Liveness"]["enabled"]
    put(data)
    row = kind.objects.earliest("pk")

    def entry(file):
        return file if kind is Project else file[f"{kind.scope}s"][row.name]

    switch_off(row, by=ADMIN, reason="Repairs")
    assert put(data) == put(exported()) == []
    assert entry(exported())["enabled"] is False
    entry(data)["enabled"] = "true"
    assert put(data) == [f"switched on {row.name}"]
    entry(data)["enabled"] = "false"
    assert put(data) == [f"switched off {row.name}"]


def test_a_pause_with_an_end_is_not_exported(data, clock):
    put(data)
    switch_off(Project.objects.get(), by=ADMIN, until=clock.now + timedelta(hours=1))
    assert "enabled" not in exported()
    assert put(exported()) == []
    assert Pause.objects.get(scope="project").ends_at


def test_queries_do_not_grow_with_the_file():
    def queries(size):
        names = [f"n{number}" for number in range(size)]
        data = {
            "project": f"p{size}",
            "calendars": {name: {} for name in names},
            "operations": dict.fromkeys(names, STEPS),
            "schedules": {
                name: {"calendar": name, "triggers": [{"kind": "cron", "expression": "@daily"}]}
                for name in names
            },
            "jobs": {n: {"operation": n, "schedule": n, "enabled": "false"} for n in names},
        }
        with CaptureQueriesContext(connection) as captured:
            put(data)
            put(export(Project.objects.get(name=data["project"])))
            put({"project": data["project"]}, prune=True)
        return len(captured)

    assert queries(2) == queries(120)
