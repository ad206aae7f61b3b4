"""The alerts that the end of a run gives."""

from collections.abc import Sequence
from datetime import datetime

from scheduling.engine.alerts.breaker import switch_off_failing
from scheduling.engine.alerts.ledger import Kind, Ledger
from scheduling.engine.alerts.subjects import BUILT_IN, Subject, with_a_task
from scheduling.engine.alerts.watch import report_delay
from scheduling.engine.endings import Ending
from scheduling.models import Origin, RunState

# Each is a failure, and may be an event of its own besides.
_FAILURES: dict[str, str] = {
    RunState.FAILED: "",
    RunState.TIMED_OUT: "timeout",
    RunState.LOST: "lost_agent",
}
# Somebody asked for these skips.
_MEANT = ("paused", "superseded", "profile_disabled")


def alert(endings: Sequence[Ending], now: datetime) -> None:
    """A child's end is its parent's to answer for."""
    own = [
        (Subject(run.project_id, run.operation_id, run.environment_id, run.job_id), run)
        for run in endings
        if run.parent_id is None and run.state != RunState.CANCELLED
    ]
    ledger = Ledger({subject for subject, _ in own}, now)
    to_switch_off: dict[int, str] = {}
    for subject, run in own:
        policy = ledger.profiles[subject].policy
        # No scheduler was there to see it wait.
        if run.origin == Origin.CATCH_UP and run.started_at:
            report_delay(ledger, subject, run.id, run.started_at - run.due_at, "")
        if run.state == RunState.SUCCEEDED:
            ledger.succeed(subject, run.id)
        elif run.state in _FAILURES:
            ledger.mend(subject, Kind.SKIPPING, f"Run {run.id} was not skipped.")
            _report_failure(ledger, subject, run, to_switch_off)
        elif run.state == RunState.MISSED:
            ledger.report(subject, Kind.MISSED, policy.on("missed"), run.reason, run.id)
        elif run.state == RunState.SKIPPED and run.reason_code not in _MEANT:
            _report_skip(ledger, subject, run)
    ledger.save()
    switch_off_failing(to_switch_off, now)


def _report_failure(
    ledger: Ledger, subject: Subject, run: Ending, to_switch_off: dict[int, str]
) -> None:
    policy = ledger.profiles[subject].policy
    streak = ledger.streak(subject, Kind.FAILING) + 1
    rules = [rule for rule in policy.on("failure") if streak >= rule.failures_in_a_row]
    # The built-in rule stands in only where no other speaks of failure.
    rules += [rule for rule in policy.on(_FAILURES[run.state]) if rule is not BUILT_IN]
    reason = run.reason or RunState(run.state).label
    if not reason.endswith((".", "!", "?")):  # it may end in the words of an exception
        reason += "."
    if streak > 1:
        reason += f" That is {streak} failures in a row."
    limit = policy.pause_after_failures
    # A job that is switched on again gets as many tries as before.
    is_last = bool(limit and streak % limit == 0)
    if is_last and run.job_id:
        to_switch_off[run.job_id] = f"{streak} failures in a row" if streak > 1 else "it failed"
        reason += " Rota has switched the job off."
        rules = with_a_task([*policy.on("failure"), *rules])
    ledger.report(subject, Kind.FAILING, rules, reason, run.id, afresh=is_last)


def _report_skip(ledger: Ledger, subject: Subject, run: Ending) -> None:
    if rules := ledger.profiles[subject].policy.on("skips_in_a_row"):
        streak = ledger.streak(subject, Kind.SKIPPING) + 1
        reached = [rule for rule in rules if streak >= (rule.skips_in_a_row or 1)]
        reason = run.reason + (f" That is {streak} skips in a row." if streak > 1 else "")
        ledger.report(subject, Kind.SKIPPING, reached, reason, run.id)
