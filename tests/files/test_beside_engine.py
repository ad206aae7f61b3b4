"""On PostgreSQL, runs start while a file is applied, unless it disturbs saved jobs."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection, transaction

from scheduling.actions import change
from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off
from scheduling.engine import sql
from scheduling.engine.replan import follow_installed_rules
from scheduling.files import apply as applying
from scheduling.files.project_file import ProjectFile, export
from scheduling.models import AgentGroup, AuditEntry, Cue, Job, Pause, Project, Queue, Run
from scheduling.shapes import Invalid
from tests.support.factories import ADMIN, HandDrivenAgent, tick

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("clock")]
on_postgresql = pytest.mark.skipif(connection.vendor == "sqlite", reason="it has one writer")

STEPS = {"steps": [{"name": "s", "kind": "command", "command": "true"}]}
HOURLY = {"timezone": "UTC", "triggers": [{"kind": "cron", "expression": "0 * * * *"}]}
WINDOW = {"timezone": "UTC", "triggers": [{"kind": "daily", "times": ["02:00"]}], "duration": "1h"}
OLD = {"operation": "old", "schedule": "old"}
SAVED = {
    "connections": {"db": {"url": "postgresql://db.example/a"}},
    "agent_groups": {"far": {"granted": True}},
    "environments": {"test": {"deploy": "manual"}},
    "queues": {"line": {"width": 2}},
    "calendars": {"days": {}},
    "operations": {"old": STEPS, "other": STEPS},
    "schedules": {
        "old": HOURLY,
        "asked": {"triggers": [{"kind": "sql", "connection": "db", "query": "SELECT 1"}]},
    },
    "jobs": {
        "old": OLD,
        "off": {"operation": "other", "schedule": "asked", "enabled": False},
    },
    "maintenance": {"nightly": WINDOW},
}
NEW = {
    "operations": {"new": STEPS | {"queue": "fresh"}},
    "schedules": {"new": HOURLY},
    "jobs": {"new": {"operation": "new", "schedule": "new"}},
}
QUIET = {
    "new jobs": NEW,
    "a new project": SAVED | {"project": "q", "agent_groups": {}, "enabled": False},
    "a new job that is off": {"jobs": {"new": OLD | {"enabled": False}}},
    "a new calendar": {"calendars": {"new": {}}},
    "what is saved": SAVED | {"enabled": True},
    "an operation": {"operations": {"old": STEPS | {"timeout": "1h"}}},
    "the project's own keys": {"queue": "all"},
    "values": {"variables": {"A": "b"}, "connections": {"db": {"url": "postgresql://b.example/"}}},
    "a width": {"queues": {"line": {"width": 3}}},
}
DISTURBING = {
    "a job": {"jobs": {"old": OLD | {"arguments": ["x"]}}},
    "a schedule": {"schedules": {"old": HOURLY | {"timezone": "Asia/Tokyo"}}},
    "a calendar": {"calendars": {"days": {"holidays": ["2030-03-05"]}}},
    "an operation's place": {"operations": {"old": STEPS | {"agent_group": "far"}}},
    "an operation's toggle": {"operations": {"old": STEPS | {"enabled": False}}},
    "a job's toggle": {"jobs": {"off": SAVED["jobs"]["off"] | {"enabled": True}}},
    "the project's toggle": {"enabled": False},
    "a group": {"agent_groups": {"far": {"timezone": "Asia/Tokyo"}}},
    "an environment": {"environments": {"test": {"deploy": "on_save"}}},
    "a new queue": {"queues": {"new": {"width": 2}}},
    "a new project's shared queue": {"project": "q", "queues": {"shared/new": {"width": 2}}},
    "a window": {"maintenance": {"nightly": WINDOW | {"duration": "2h"}}},
}


def apply(definitions, **options):
    return applying.apply(ProjectFile.parse({"project": "p", **definitions}), by=ADMIN, **options)


def elsewhere(action, patience="2min"):
    """On another connection. This one stands still meanwhile, and keeps its locks."""

    def act():
        try:
            connection.cursor().execute(f"SET lock_timeout = '{patience}'")
            return action()
        finally:
            connection.close()

    connection.cursor().execute("SET LOCAL idle_in_transaction_session_timeout = 0")
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(act).result()


def must_wait(action):
    with pytest.raises(OperationalError, match="lock timeout"):
        elsewhere(action, patience="1ms")


def take_all_that_the_engine_writes():
    with sql.engine_lock():
        for model in (Job, Cue, Run, Pause, AgentGroup):
            list(model._base_manager.select_for_update(no_key=True, nowait=True))


def engine_goes_on():
    elsewhere(take_all_that_the_engine_writes)


def engine_waits():
    must_wait(take_all_that_the_engine_writes)


@pytest.fixture
def midway(monkeypatch):
    """Applies a file, and returns what an action gave once its rows and plans were written."""
    apply(SAVED)

    def apply_around(definitions, action, **options):
        answers, check = [], change.require_sound
        with monkeypatch.context() as patch:
            patch.setattr(change, "require_sound", lambda t: (answers.append(action()), check(t)))
            apply(definitions, **options)
        [answer] = answers
        return answer

    return apply_around


@on_postgresql
def test_the_engine_waits_only_for_a_file_that_disturbs_saved_jobs(midway):
    for files, expectation in ((QUIET, engine_goes_on), (DISTURBING, engine_waits)):
        for case, file in files.items():
            print(case)
            midway(file, expectation, dry_run=True)
    apply(DISTURBING["an operation's place"])
    midway({"operations": {"old": STEPS}}, engine_waits)


@on_postgresql
def test_the_engine_waits_for_pruning_only_if_jobs_or_pauses_go(midway):
    whole = export(Project.objects.get())
    apply({"variables": {"A": "b"}})
    midway(whole, engine_goes_on, prune=True)
    for left_out in ("jobs", "maintenance"):
        midway(whole | {left_out: {}}, engine_waits, prune=True, dry_run=True)


@on_postgresql
def test_a_run_starts_midway_as_it_was_defined_and_no_time_is_lost(midway, clock, agent):
    def start_runs():
        clock.set("09:00")
        tick()
        return len(agent.claim())

    file = NEW | {"operations": NEW["operations"] | {"old": STEPS | {"timeout": "1h"}}}
    assert midway(file, lambda: elsewhere(start_runs)) == 1
    tick()
    runs = Run.objects.order_by("pk").values_list("job__name", "due_at", "revision__number")
    assert list(runs) == [("old", clock.now, 1), ("new", clock.now, 1)]


@on_postgresql
def test_other_edits_and_whatever_replans_jobs_wait_throughout(midway, clock):
    job = Job.objects.get(name="old")
    rivals = [
        lambda: switch_off(job, by=ADMIN),
        lambda: run_job(job, by=ADMIN),
        lambda: follow_installed_rules(clock.now),
        HandDrivenAgent,
    ]
    midway(NEW, lambda: [must_wait(rival) for rival in rivals])


@on_postgresql
def test_it_commits_under_the_engines_lock():
    with transaction.atomic():
        apply(NEW)
        engine_waits()


def test_a_refusal_at_the_end_leaves_nothing():
    with pytest.raises(Invalid, match="no operation “gone” to follow"):
        apply(NEW | {"jobs": {"new": {"operation": "new", "after": {"operations": ["gone"]}}}})
    assert not any(model.objects.exists() for model in (Project, Job, Queue, AuditEntry))
