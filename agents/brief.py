"""An assignment, read: its steps, and the values that they get."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import Any

from scheduling.messages import Assignment, Grants, StepResult
from scheduling.recurrence import Calendar
from scheduling.shapes import stored
from scheduling.specs import OperationSpec, RunRequest, conditions
from scheduling.specs.inputs import Inputs
from scheduling.specs.steps import Step


class Brief:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.operation = stored(OperationSpec, assignment.definition)
        self.request = stored(RunRequest, assignment.request)
        self.inputs = stored(Inputs, assignment.inputs)
        self.grants = assignment.grants or Grants()
        self.steps = self.operation.steps_with(self.request.profile)
        self.day = self.inputs.day(assignment.due_at, assignment.timezone)
        # The run's own, with those that its steps have handed on. Secrets are not among them.
        self.values = {n: value.text for n, value in self.inputs.values.items() if not value.secret}

    def facts(self, step: Step) -> dict[str, str]:
        run, window = self.assignment, self.inputs.window
        facts = {
            "ROTA_RUN_ID": str(run.run_id),
            "ROTA_ATTEMPT": str(run.attempt_number),
            "ROTA_PROJECT": run.project,
            "ROTA_OPERATION": run.operation,
            "ROTA_JOB": run.job or "",
            "ROTA_ENVIRONMENT": run.environment,
            "ROTA_PROFILE": self.request.profile or "",
            "ROTA_STEP": step.name,
            "ROTA_DUE_AT": _iso(run.due_at),
            "ROTA_BUSINESS_DATE": self.day.isoformat(),
        }
        if window:
            facts["ROTA_RUN_TYPE"] = self.inputs.type
            facts["ROTA_WINDOW_START"] = _iso(window.start)
            facts["ROTA_WINDOW_END"] = _iso(window.far_end if step.year_ahead else window.end)
        return facts

    def texts(self, step: Step) -> dict[str, str]:
        return self.values | self.grants.secrets | self.facts(step)

    def typed(self, step: Step) -> dict[str, Any]:
        """As `texts`, but settings, dates and instants have their types."""
        typed: dict[str, Any] = self.texts(step)
        for name, setting in self.operation.settings.items():
            if setting.type != "secret" and name in typed:
                typed[name] = setting.read(typed[name])
        for name in typed.keys() & {"ROTA_DUE_AT", "ROTA_WINDOW_START", "ROTA_WINDOW_END"}:
            typed[name] = datetime.fromisoformat(typed[name])
        return typed | {"ROTA_BUSINESS_DATE": self.day, "ROTA_RUN_ID": self.assignment.run_id}

    def allows(self, step: Step, results: Sequence[StepResult]) -> bool:
        """Raises `ValueError` for a condition that cannot be judged."""
        if step.when is None:
            return True
        earlier = {result.name: result for result in results}
        functions = {
            "succeeded": lambda name: earlier[name].state == "succeeded",
            "failed": lambda name: earlier[name].state in ("failed", "timed_out"),
            "skipped": lambda name: earlier[name].state == "skipped",
            "exit_code": lambda name: earlier[name].exit_code,
        }
        names = self._about_the_run | self.typed(step)
        try:
            return conditions.holds(step.when, names, functions)
        except KeyError as error:
            raise ValueError(f"there is no step {error}") from None

    @cached_property
    def _about_the_run(self) -> dict[str, Any]:
        calendar = stored(Calendar, self.assignment.calendar)
        return conditions.facts_of(self.day, calendar) | {
            "run_type": self.inputs.type,
            "profile": self.request.profile or "",
            "environment": self.assignment.environment,
        }


@lru_cache(maxsize=64)
def _iso(instant: datetime) -> str:
    return instant.astimezone(UTC).isoformat(timespec="seconds")
