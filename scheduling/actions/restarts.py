"""Repeats a run, with the same values, business date and window."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from scheduling.actions.actor import Actor
from scheduling.actions.change import changing
from scheduling.actions.starting import deployed_revision, start
from scheduling.changes import Topic
from scheduling.messages import StepResult
from scheduling.models import Origin, Run, RunState
from scheduling.shapes import Hint, Invalid, Spec
from scheduling.specs import RunRequest
from scheduling.specs.inputs import Done, Inputs
from scheduling.specs.resolution import require_profile
from scheduling.specs.steps import EmailStep, Step

_STARTS = {"whole": "Whole", "failed": "From the step that failed", "after": "After that step"}
_REVISIONS = {"own": "The revision that it ran", "deployed": "The revision deployed now"}
_FAULTS = (RunState.FAILED, RunState.TIMED_OUT, RunState.CANCELLED, RunState.LOST)


class Restart(Spec):
    start: Annotated[Literal["whole", "failed", "after"], Hint(labels=_STARTS)] = Field(
        "whole", title="Steps"
    )
    revision: Annotated[Literal["own", "deployed"], Hint(labels=_REVISIONS)] = Field(
        "own", title="Revision"
    )


def restart(original: Run, wish: Restart, *, by: Actor) -> Run:
    with changing(by, Topic.RUNS) as change:
        original = Run.objects.get(pk=original.pk)
        if original.is_live:
            raise Invalid.at(message=f"Run {original.pk} has not ended yet.")
        operation, revision = change.current(original.operation), original.revision
        if wish.revision == "deployed":
            revision = deployed_revision(operation, original.environment)
        spec, request, inputs = revision.spec, original.asked, original.settled
        require_profile(spec, request.profile)
        # A setting may have gone, or have become a secret or ceased to be one.
        secrets = {name for name, setting in spec.settings.items() if setting.type == "secret"}
        values = {name: v for name, v in inputs.values.items() if v.secret == (name in secrets)}
        declared = {name: text for name, text in request.values.items() if name in spec.settings}
        done = _passed_over(original, wish, spec.steps_with(request.profile))
        kept = ("project_id", "environment_id", "job_id", "plan_id", "due_at", "timezone")
        run = Run(
            **{column: getattr(original, column) for column in kept},
            operation=operation,
            revision=revision,
            origin=Origin.RESTART,
            restart_of=original,
            request=RunRequest.take(request, values=declared).to_json(),
            inputs=Inputs.take(inputs, values=values, done=done).to_json(),
            # The step that is left out may be the one that loads.
            moves_mark=original.moves_mark and wish.start != "after",
        )
        return start(change, run)


def failed_step(run: Run) -> str | None:
    """The step at which it stopped, if it got so far and did not reach its end."""
    results = _results(run)
    index = _stopped_at(run, results)
    return None if index is None else results[index].name


def _results(run: Run) -> list[StepResult]:
    attempt = run.attempts.order_by("number").last()
    return attempt.steps if attempt else []


def _stopped_at(run: Run, results: Sequence[StepResult]) -> int | None:
    if run.state not in _FAULTS or not results:
        return None
    steps = run.revision.spec.steps_with(run.asked.profile)
    stopped = run.state != RunState.FAILED
    for index, (step, result) in enumerate(zip(steps, results, strict=True)):
        forgiven = step.continue_on_failure and not (stopped and result.state == run.state)
        if result.state in _FAULTS and not forgiven and step.name not in run.settled.done:
            return index
    # It was stopped between two steps.
    ran = [i for i, each in enumerate(results) if each.state != "skipped" and not steps[i].always]
    following = ran[-1] + 1 if ran else 0
    return following if following < len(results) else None


def _passed_over(run: Run, wish: Restart, steps: Sequence[Step]) -> dict[str, Done]:
    if wish.start == "whole":
        return {}
    results = _results(run)
    if (index := _stopped_at(run, results)) is None:
        raise Invalid.at("start", message=f"No step of run {run.pk} failed. Restart it whole.")
    names = [step.name for step in steps]
    if results[index].name not in names:
        raise Invalid.at("start", message=f"That revision has no step “{results[index].name}”.")
    clean_ups = {step.name for step in steps if step.always}
    done = {
        result.name: Done(state=result.state, exit_code=result.exit_code, outputs=result.outputs)
        for position, result in enumerate(results)
        if position < index + (wish.start == "after")
        # Its neighbours in a stage may have succeeded.
        or (result.state == RunState.SUCCEEDED and result.name not in clean_ups)
    }
    if all(name in done for name in names):
        raise Invalid.at("start", message="No step would be left to run.")
    for step in steps:
        if isinstance(step, EmailStep) and step.attach in done and step.name not in done:
            message = f"“{step.name}” needs the rows of “{step.attach}”. Restart the run whole."
            raise Invalid.at("start", message=message)
    return done
