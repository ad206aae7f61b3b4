"""Repeats a run, with the same values, business date and window."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from scheduling.actions.actor import Actor
from scheduling.actions.change import changing
from scheduling.actions.starting import deployed_revision, start
from scheduling.changes import Topic
from scheduling.engine.resuming import done_before, less_attached, stopped_at
from scheduling.messages import StepResult
from scheduling.models import Origin, Role, Run
from scheduling.shapes import Hint, Invalid, Spec
from scheduling.specs import RunRequest
from scheduling.specs.inputs import Done, Inputs
from scheduling.specs.resolution import require_profile
from scheduling.specs.steps import Step

_STARTS = {"whole": "Whole", "failed": "From the step that failed", "after": "After that step"}
_REVISIONS = {"own": "The revision that it ran", "deployed": "The revision deployed now"}


class Restart(Spec):
    start: Annotated[Literal["whole", "failed", "after"], Hint(labels=_STARTS)] = Field(
        "whole", title="Steps"
    )
    revision: Annotated[Literal["own", "deployed"], Hint(labels=_REVISIONS)] = Field(
        "own", title="Revision"
    )


def restart(original: Run, wish: Restart, *, by: Actor) -> Run:
    with changing(by, Topic.RUNS, role=Role.OPERATOR, within=original) as change:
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
    if not results:
        return None
    steps = run.revision.spec.steps_with(run.asked.profile)
    return stopped_at(run.state, steps, results, run.settled.done)


def _passed_over(run: Run, wish: Restart, steps: Sequence[Step]) -> dict[str, Done]:
    if wish.start == "whole":
        return {}
    results = _results(run)
    if (index := _stopped_at(run, results)) is None:
        raise Invalid.at("start", message=f"No step of run {run.pk} failed. Restart it whole.")
    names = [step.name for step in steps]
    if results[index].name not in names:
        raise Invalid.at("start", message=f"That revision has no step “{results[index].name}”.")
    done = done_before(index + (wish.start == "after"), steps, results)
    if all(name in done for name in names):
        raise Invalid.at("start", message="No step would be left to run.")
    done, failed = less_attached(steps, done), results[index].name
    if wish.start == "after" and failed not in done:
        message = f"A later e-mail attaches the rows of “{failed}”, so it cannot be left out."
        raise Invalid.at("start", message=message)
    return done
