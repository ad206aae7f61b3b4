"""Further attempts of a run that failed."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.messages import Report
from scheduling.models import Attempt, Run, RunState
from scheduling.shapes import format_duration, stored
from scheduling.specs.retry import Retry

RETRYING = "retry"
NOT_STARTED = "not_started"
RETRIED = (RunState.FAILED, RunState.TIMED_OUT, RunState.LOST)


class Tried(NamedTuple):
    number: int
    report: Report


def retry_failed(failures: Mapping[int, Tried]) -> None:
    """Sets waiting again, by id, the runs that have attempts left.

    Call it in the transaction that ended them, so that nobody sees them ended.
    """
    if not failures:
        return
    wanted = Run.objects.filter(
        pk__in=sql.each(failures), stop_reason="", operation__deleted_at=None, job__deleted_at=None
    ).exclude(revision__retry="")
    runs, attempts = [], []
    for pk, policy, reason in wanted.values_list("pk", "revision__retry", "reason"):
        if columns := _waiting_again(failures[pk], policy, reason):
            runs.append({"id": pk, **columns})
            attempts.append({"id": failures[pk].report.attempt_id, "reason": reason})
    sql.update(Attempt, attempts)
    if sql.update(Run, runs):
        announce(Topic.PLANNING)


def _waiting_again(tried: Tried, policy: str, reason: str) -> dict[str, Any] | None:
    number, report = tried
    # What kept it from starting, such as a missing secret, needs a person.
    if report.reason_code == NOT_STARTED or report.finished_at is None:
        return None
    try:
        retry = stored(Retry, policy)
    except ValueError:  # one bad row must not hold up the agent's other results
        return None
    if number >= retry.attempts or (report.state == RunState.LOST and not retry.lost):
        return None
    delay = retry.delay_after(number)
    retry_at = report.finished_at + delay
    coming = f"Attempt {number + 1} of {retry.attempts} follows after {format_duration(delay)}."
    return {
        "state": RunState.WAITING,
        "reason_code": RETRYING,
        "reason": f"{reason} {coming}".strip(),
        "finished_at": None,
        "retry_at": retry_at,
        "admitted": not retry.requeue,
        "queued_at": retry_at if retry.requeue else None,
    }
