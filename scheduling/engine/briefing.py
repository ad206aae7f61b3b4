"""Turns claimed attempts into assignments, and records what each run will go by."""

import logging
from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from django.conf import settings

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.finish import finish
from scheduling.engine.holdings import Holdings, read_holdings
from scheduling.engine.marks import read_marks
from scheduling.engine.resuming import done_after, last_attempts
from scheduling.engine.retries import NOT_STARTED
from scheduling.engine.trust import hosts_are_vouched_for
from scheduling.messages import Assignment, Grants, Report
from scheduling.models import Attempt, Run, RunState
from scheduling.recurrence import Calendar, Timing
from scheduling.sealing import Unreadable
from scheduling.shapes import Invalid, stored
from scheduling.specs import OperationSpec, RunRequest
from scheduling.specs.inputs import Inputs
from scheduling.specs.settling import Occasion, settle
from scheduling.specs.steps import DirectorySyncStep, EmailStep, HttpStep, SqlStep

_NOTHING_HELD, _WEEKDAYS = Holdings(), Calendar()

logger = logging.getLogger("rota.agent")


class _Claim(NamedTuple):
    assignment: Assignment
    project_id: int
    operation_id: int
    environment_id: int
    timing_json: str | None
    trusted: bool
    has_holdings: bool
    has_mark: bool
    moves_mark: bool


# What runs without settings go by depends on their place, request and given inputs alone.
_Alike = dict[tuple[int, int, str, str], tuple[Inputs, str]]


class _ProfileDisabled(Exception):
    pass


def brief(
    agent_id: int, attempt_ids: Collection[int], new: Collection[int], now: datetime
) -> list[Assignment]:
    """Starts the runs of those that are `new`. One that could not start is ended, with the cause.

    Call it in the transaction that claims them: a second commit would cost more than the parsing.
    """
    extras = len(_Claim._fields) - 1
    claims = [
        _Claim(Assignment(*r[:-extras]), *r[-extras:]) for r in sql.assignment_rows(attempt_ids)
    ]
    places = {(claim.project_id, claim.environment_id) for claim in claims if claim.has_holdings}
    holdings = read_holdings(places) if places else {}
    marked = {claim.operation_id for claim in claims if claim.has_mark}
    marks = read_marks(marked) if marked else {}
    earlier = last_attempts(
        [c.assignment.run_id for c in claims if c.assignment.attempt_number > 1]
    )
    ready, started, refused = [], [], []
    alike: _Alike = {}
    for claim in claims:
        held = holdings.get((claim.project_id, claim.environment_id), _NOTHING_HELD)
        run = claim.assignment
        row = {"id": run.run_id, "inputs": run.inputs, "moves_mark": bool(claim.moves_mark)}
        if run.attempt_id in new:
            started.append(row)
        try:
            mark = marks.get((claim.operation_id, claim.environment_id))
            has_new_window = _complete(claim, held, mark, alike)
            row["inputs"], row["moves_mark"] = run.inputs, has_new_window or row["moves_mark"]
            if attempt := earlier.get(run.run_id):
                _resume(run, attempt)
            ready.append(run)
        except Exception as error:  # one bad row must not hold up the rest
            refused.append(Report(run.attempt_id, now, *_refusal(error), now))
    sql.start_runs(started, now)
    _refuse(agent_id, refused)
    return ready


def _complete(claim: _Claim, held: Holdings, mark: datetime | None, alike: _Alike) -> bool:
    """Fills in the assignment. Returns whether its window was settled here."""
    run = claim.assignment
    run.due_at = run.due_at.replace(tzinfo=run.due_at.tzinfo or UTC)  # SQLite stores no zone
    spec, request = stored(OperationSpec, run.definition), stored(RunRequest, run.request)
    if request.profile in spec.profiles and not spec.profiles[request.profile].enabled:
        raise _ProfileDisabled(request.profile)
    given = stored(Inputs, run.inputs)
    calendar = _WEEKDAYS
    asks_calendar = any(step.when for _, step in spec.every_step())
    if claim.timing_json and (asks_calendar or request.business_date != "due"):
        calendar = stored(Timing, claim.timing_json).calendar
        run.calendar = calendar.to_json()
    key = claim.project_id, claim.environment_id, run.request, run.inputs
    is_plain = not (spec.settings or request.profile) and request.business_date == "due"
    if is_plain and key in alike:
        inputs, text = alike[key]
    else:
        occasion = Occasion(run.due_at, run.timezone, calendar, mark, held.variables, held.secrets)
        inputs = settle(spec, request, given, occasion)
        text = inputs.to_json()
        alike |= {key: (inputs, text)} if is_plain else {}
    run.grants = _grants(claim, spec, request, inputs, held)
    run.inputs = text
    return inputs.window != given.window


def _resume(run: Assignment, earlier: Attempt) -> None:
    """Only the assignment is changed: the run's own inputs stay as they were settled."""
    spec, inputs = stored(OperationSpec, run.definition), stored(Inputs, run.inputs)
    if spec.retry and spec.retry.start == "failed":
        steps = spec.steps_with(stored(RunRequest, run.request).profile)
        run.inputs = Inputs.take(inputs, done=done_after(earlier, steps, inputs.done)).to_json()


def _grants(
    claim: _Claim, spec: OperationSpec, request: RunRequest, inputs: Inputs, held: Holdings
) -> Grants:
    grants = Grants({n: held.secrets[v.text] for n, v in inputs.values.items() if v.secret})
    for step in spec.steps_with(request.profile):
        if isinstance(step, SqlStep):
            names = held.connections.keys() & set(step.connections.values())
            grants.connections |= {name: held.connections[name] for name in names}
        elif isinstance(step, EmailStep):
            grants.mail_url = settings.ROTA_EMAIL_URL
        elif isinstance(step, HttpStep | DirectorySyncStep):
            grants.trusted = bool(claim.trusted) and hosts_are_vouched_for(
                spec.steps_with(request.profile), inputs, held
            )
            grants.allowed_networks = settings.ROTA_ALLOWED_NETWORKS
    return grants


def _refusal(error: Exception) -> tuple[str, str, str]:
    if isinstance(error, _ProfileDisabled):
        return RunState.SKIPPED, "profile_disabled", f"Skipped: the profile “{error}” is disabled."
    if isinstance(error, Invalid | Unreadable):
        return RunState.FAILED, NOT_STARTED, f"It could not start. {' '.join(str(error).split())}"
    logger.exception("A run's stored definition cannot be read")
    cause = f"Its stored definition cannot be read ({type(error).__name__})."
    return RunState.FAILED, NOT_STARTED, f"It could not start. {cause}"


def _refuse(agent_id: int, refused: list[Report]) -> None:
    if refused:
        finish(agent_id, refused)
        ids = [report.attempt_id for report in refused if report.state == RunState.SKIPPED]
        Run.objects.filter(attempts__in=sql.each(ids)).update(started_at=None)
        Attempt.objects.filter(pk__in=sql.each(ids)).delete()
        announce(Topic.WORK)  # their slots are free again
