"""What a run went by that the last success before it did not."""

import json
import shlex
from dataclasses import dataclass
from typing import NamedTuple

from scheduling.files.diffs import Line, lines_between
from scheduling.models import Attempt, Run, RunState


class Difference(NamedTuple):
    name: str
    # None where it was not set.
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Changes:
    success: Run
    differences: list[Difference]
    # Of the operation's definition.
    lines: list[Line]


def since_last_success(run: Run, attempt: Attempt) -> Changes | None:
    """Of its job, or for a run with none, of its operation in its environment."""
    alike = run.job.runs.filter(operation=run.operation) if run.job else run.operation.runs.all()
    earlier = alike.filter(environment=run.environment, pk__lt=run.pk, state=RunState.SUCCEEDED)
    earned = earlier.exclude(reason_code="marked_succeeded")
    success = earned.select_related("revision").order_by("pk").last()
    if success is None:
        return None
    its_attempt = success.attempts.select_related("agent").order_by("number").last()
    before, after = _facts(success, its_attempt), _facts(run, attempt)
    differences = [
        Difference(key[1], before.get(key), after.get(key))
        for key in after | before
        if before.get(key) != after.get(key)
    ]
    definitions = (json.loads(each.revision.definition) for each in (success, run))
    is_revised = success.revision_id != run.revision_id
    return Changes(success, differences, lines_between(*definitions) if is_revised else [])


def _facts(run: Run, attempt: Attempt | None) -> dict[tuple[str, str], str | None]:
    own = {
        "Revision": str(run.revision.number),
        "Agent": attempt.agent.name if attempt else None,
        "Profile": run.asked.profile,
        "Arguments": shlex.join(run.asked.arguments) or None,
    }
    values = {
        ("value", name): f"The secret {value.text}" if value.secret else value.text
        for name, value in run.settled.values.items()
    }
    return {("run", name): text for name, text in own.items()} | values
