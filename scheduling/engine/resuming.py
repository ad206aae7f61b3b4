"""Where a run stopped, and which steps a restart or a further attempt passes over."""

from collections.abc import Collection, Mapping, Sequence

from scheduling.engine import sql
from scheduling.messages import StepResult
from scheduling.models import Attempt, RunState
from scheduling.specs.inputs import Done
from scheduling.specs.steps import EmailStep, Step

FAULTS = (RunState.FAILED, RunState.TIMED_OUT, RunState.CANCELLED, RunState.LOST)


def stopped_at(
    state: str, steps: Sequence[Step], results: Sequence[StepResult], excused: Collection[str]
) -> int | None:
    """`excused` names the steps that the run was told to pass over."""
    if state not in FAULTS or not results:
        return None
    stopped = state != RunState.FAILED
    for index, (step, result) in enumerate(zip(steps, results, strict=True)):
        forgiven = step.continue_on_failure and not (stopped and result.state == state)
        if result.state in FAULTS and not forgiven and step.name not in excused:
            return index
    # It was stopped between two steps.
    ran = [i for i, each in enumerate(results) if each.state != "skipped" and not steps[i].always]
    following = ran[-1] + 1 if ran else 0
    return following if following < len(results) else None


def done_before(
    index: int, steps: Sequence[Step], results: Sequence[StepResult]
) -> dict[str, Done]:
    clean_ups = {step.name for step in steps if step.always}
    return {
        result.name: Done(state=result.state, exit_code=result.exit_code, outputs=result.outputs)
        for position, result in enumerate(results)
        if position < index
        # Its neighbours in a stage may have succeeded.
        or (result.state == RunState.SUCCEEDED and result.name not in clean_ups)
    }


def less_attached(steps: Sequence[Step], done: Mapping[str, Done]) -> dict[str, Done]:
    """Rows are kept only within an attempt, so a query runs again for an e-mail still to come."""
    mails = (step for step in steps if isinstance(step, EmailStep) and step.name not in done)
    attached = {mail.attach for mail in mails}
    return {name: each for name, each in done.items() if name not in attached}


def last_attempts(run_ids: Collection[int]) -> dict[int, Attempt]:
    """By run, the latest ended attempt that told of its steps."""
    if not run_ids:
        return {}
    ended = Attempt.objects.filter(run__in=sql.each(run_ids), finished_at__isnull=False)
    return {each.run_id: each for each in ended.exclude(steps_json="[]").order_by("number")}


def done_after(
    attempt: Attempt, steps: Sequence[Step], excused: Mapping[str, Done]
) -> dict[str, Done]:
    results = attempt.steps
    index = stopped_at(attempt.state, steps, results, excused)
    done = {**done_before(len(results) if index is None else index, steps, results), **excused}
    return less_attached(steps, done)
