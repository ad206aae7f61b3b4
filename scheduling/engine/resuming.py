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


def short_of_rows(steps: Sequence[Step], done: Collection[str]) -> list[EmailStep]:
    """Rows are kept only within an attempt, so these cannot attach what a done step gave."""
    mails = (step for step in steps if isinstance(step, EmailStep))
    return [step for step in mails if step.attach in done and step.name not in done]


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
    for mail in short_of_rows(steps, done):
        done.pop(mail.attach or "", None)
    return done
