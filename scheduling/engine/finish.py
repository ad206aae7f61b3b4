"""The finish pass: takes in what became of attempts."""

from collections.abc import Sequence
from typing import Any

from scheduling.changes import Topic, announce
from scheduling.engine import logs, sql
from scheduling.engine.marks import advance_marks
from scheduling.engine.retries import RETRIED, Tried, retry_failed
from scheduling.messages import Report
from scheduling.models import Attempt, Run, RunState
from scheduling.models.attempts import STEP_RESULTS


def finish(agent_id: int, reports: Sequence[Report]) -> None:
    """Records progress and results, but only from the owner of an attempt that is still live.

    Call it in a transaction.
    """
    by_attempt = {report.attempt_id: report for report in reports}
    attempts = [
        {
            "id": report.attempt_id,
            "state": report.state,
            "started_at": report.started_at,
            "finished_at": report.finished_at,
            "steps_json": STEP_RESULTS.dump_json(report.steps, exclude_defaults=True).decode(),
        }
        for report in by_attempt.values()
    ]
    owned = f"target.agent_id = {agent_id:d} AND target.finished_at IS NULL"
    written = sql.update(Attempt, attempts, where=owned, returning="id, run_id, number")
    accepted = {run_id: Tried(number, by_attempt[pk]) for pk, run_id, number in written}
    # A run started when its first attempt did.
    firsts = [
        {**_outcome(pk, report), "started_at": report.started_at}
        for pk, (number, report) in accepted.items()
        if number == 1
    ]
    later = [_outcome(pk, report) for pk, (number, report) in accepted.items() if number > 1]
    updated = [
        row
        for rows in (firsts, later)
        for row in sql.update(Run, rows, returning="id, state, moves_mark")
    ]
    if updated:
        advance_marks([pk for pk, state, moves in updated if moves and state == RunState.SUCCEEDED])
        retry_failed({pk: accepted[pk] for pk, state, _ in updated if state in RETRIED})
        printed = logs.store(tried.report for tried in accepted.values())
        announce(Topic.RUNS, *([Topic.LOGS] if printed else []))


def _outcome(run_id: int, report: Report) -> dict[str, Any]:
    return {
        "id": run_id,
        "state": report.state,
        "reason_code": report.reason_code,
        # A reason may quote a step's output, and a text column cannot hold NUL.
        "reason": report.reason.replace("\0", "\ufffd"),
        "finished_at": report.finished_at,
        "admitted": report.finished_at is None,
    }
