"""One job misbehaves, or is meddled with, and the others must not notice."""

import random
import time
from datetime import UTC, datetime

import pytest

from tests.faults.trial import instant
from tests.faults.verdict import (
    SECOND,
    assert_nothing_started_twice,
    assert_on_time,
    assert_results_match_marks,
    figures,
    judge,
)
from tests.support.service import eventually

MIB = 2**20


@pytest.mark.usefixtures("short_on_sqlite_only")
def test_unruly_steps_and_an_unreadable_trigger_hold_up_nobody(trial, size):
    printed = size(64, 1_024) * MIB
    unruly = {
        "flood": trial.marking(f"yes 'a line of ordinary length' | head -c {printed}"),
        "endless": trial.marking("yes", timeout=size("1s", "20s")),
        "deaf": trial.marking("trap '' TERM; while :; do sleep 1; done", timeout="1s"),
        "daemon": trial.marking("setsid sleep 3000 &"),
    }
    trial.schedule({"quick": trial.marking(overlap="allow"), "broken": trial.marking()}, **unruly)
    trial.ask(
        """UPDATE scheduling_plan SET timing_json = replace(timing_json, '"UTC"', '"Lost/City"')
           WHERE id = (SELECT plan_id FROM scheduling_job WHERE name = 'broken')"""
    )
    trial.begin()
    trial.await_work("quick")
    agent, since = trial.process_of("agent"), datetime.now(UTC)
    memory = [agent.memory_info().rss]
    trial.shell(
        "from django.core.management import call_command\n"
        f"for name in {list(unruly)}: call_command('run', 'p/' + name)"
    )

    def all_have_ended():
        memory.append(agent.memory_info().rss)
        return not trial.count("origin = 'manual' AND finished_at IS NULL")

    eventually(all_have_ended, 300)
    until = datetime.now(UTC)
    trial.await_work("quick")
    eventually(lambda: trial.ask("SELECT 1 FROM scheduling_task"))
    trial.end()

    ends = trial.ask("SELECT state FROM scheduling_run WHERE origin = 'manual' ORDER BY id")
    assert [state for (state,) in ends] == ["succeeded", "timed_out", "timed_out", "succeeded"]
    logs = "SELECT sum(length(data)) FROM scheduling_logchunk GROUP BY attempt_id"
    stored, grown = max(total for (total,) in trial.ask(logs)), max(memory) - memory[0]
    figures("MiB", printed=printed / MIB, stored=stored / MIB, agent_grew=grown / MIB)
    assert 9 * MIB < stored < 11 * MIB
    assert grown < 200 * MIB
    assert trial.ask("SELECT name FROM scheduling_job WHERE problem <> ''") == [("broken",)]
    assert not trial.marks(operation="broken")
    judge(trial)
    assert_on_time(trial, "quick", since, until)


def test_an_edit_pause_or_deletion_as_a_job_falls_due_gives_the_old_or_the_new(trial, size):
    trial.schedule({"quick": trial.marking(overlap="allow")})
    trial.authorise()
    trial.begin()
    trial.await_work("quick")
    (due,) = trial.ask("SELECT next_due_at FROM scheduling_job")[0]
    grid = {"kind": "interval", "every": "1s", "start": f"{instant(due):%Y-%m-%dT%H:%M:%S}"}
    revisions, spans = {}, []

    def define(number, jobs):
        # Both the steps and the timing change, and the due times stay the same.
        operation = trial.marking(word=f"start-{number}", overlap="allow")
        schedule = {"timezone": ("UTC", "Etc/UTC")[number % 2], "triggers": [grid]}
        file = {"operations": {"o": operation}, "schedules": {"s": schedule}, "jobs": jobs}
        time.sleep((random.uniform(-0.08, 0.02) - time.time()) % 1)
        began = datetime.now(UTC)
        answer = trial.http.post("/api/v1/apply?prune=true", json={"project": "q", **file})
        assert answer.is_success, answer.text
        spans.append((began, datetime.now(UTC)))
        revisions[trial.ask("SELECT max(id) FROM scheduling_revision")[0][0]] = f"start-{number}"

    on, off = ({"j": {"operation": "o", "schedule": "s", "enabled": it}} for it in (True, False))
    changes = [on, on, on, off, on, {}] * size(1, 15)
    for number, jobs in enumerate(changes):
        define(number, jobs)
    trial.await_work("quick")
    trial.end()

    assert_nothing_started_twice(trial)
    assert_results_match_marks(trial)
    recorded = """SELECT r.id, r.revision_id, due_at FROM scheduling_run r
                  JOIN scheduling_job j ON j.id = r.job_id
                  JOIN scheduling_plan p ON p.id = r.plan_id
                  WHERE j.name = 'j'"""
    runs = {run: (revisions[revision], instant(at)) for run, revision, at in trial.ask(recorded)}
    marks = [mark for mark in trial.marks(operation="o") if mark.word != "end"]
    assert marks
    for mark in marks:
        assert (mark.word, mark.due) == runs[mark.run]
        number = int(mark.word.removeprefix("start-"))
        assert changes[number] is on
        assert spans[number][0] <= mark.due <= spans[number + 1][1]
    # Wherever the job was on from before one change until after the next, no time is left out.
    dues = [at for _, at in runs.values()]
    assert len(set(dues)) == len(dues)
    for first in range(0, len(changes), 6):
        at = spans[first][1].replace(microsecond=0) + SECOND
        while at < spans[first + 3][0]:
            assert at in dues
            at += SECOND
    figures("changes on the second", changes=len(changes), runs=len(runs))
