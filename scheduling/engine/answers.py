"""Puts a `sql` trigger's query to the user's database. Never touches Rota's own."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from typing import TYPE_CHECKING

from scheduling.databases import DatabaseError, bound, connect
from scheduling.recurrence import Recurrence, Sql, Timing, zone

if TYPE_CHECKING:
    from sqlalchemy import Connection

_SECOND = timedelta(seconds=1)
_YEARS = range(1971, 9000)
# How many spent or disallowed times are stepped through before jumping over the rest.
MOST_STEPS = 200
_READS_THE_CLOCK = re.compile(
    r"\b(now|getdate|getutcdate|sysdatetime|curdate|\w+_timestamp)\s*\(|'(now|today|tomorrow)'"
    r"|\b(current_date|current_time(stamp)?|localtime(stamp)?|sysdate)\b|\bdate(time)?\(\)",
    re.IGNORECASE,
)

# Takes :last_run and :now.
_Ask = Callable[[datetime, datetime], datetime | None]


@dataclass(frozen=True)
class Question:
    url: str = field(repr=False)
    trigger: Sql
    timing: Timing
    last_run: datetime
    # The time that an earlier answer gave, and roughly when that was first asked for.
    armed: tuple[datetime, datetime] | None = None


@dataclass(frozen=True)
class Answer:
    at: datetime | None
    problem: str = ""
    # Times that the query gave on the way, and that were already past.
    passed: tuple[datetime, ...] = ()


def sql_trigger(recurrence: Recurrence) -> Sql | None:
    return next((each for each in recurrence.triggers if isinstance(each, Sql)), None)


def answer(question: Question, now: datetime) -> Answer:
    timeout, timezone = question.trigger.timeout, question.timing.timezone
    try:
        with connect(question.url, timeout=timeout, read_only=True, zone=timezone) as connection:
            ask = partial(_ask, connection, question)
            found = _search(ask, question, now)
            return _or_armed(found, ask, question)
    except DatabaseError as error:
        return failure(question, str(error))


def failure(question: Question, cause: str) -> Answer:
    """A database that is down has not withdrawn the time that it gave."""
    return Answer(question.armed[0] if question.armed else None, f"The query failed: {cause}")


def _search(ask: _Ask, question: Question, now: datetime) -> Answer:
    """Steps over times that cannot run, or a query on :last_run would stay stuck on the first."""
    timing, last_run, after = question.timing, question.last_run, now
    passed: list[datetime] = []
    problem = "The query returned no row, or NULL."
    for step in range(MOST_STEPS + 1):
        if step == MOST_STEPS:
            last_run = max(last_run, after)
        if (at := ask(last_run, after)) is None:
            return Answer(None, problem, tuple(passed))
        allowed, before = timing.next_allowed(at), (last_run, after)
        if at > now and allowed == at:
            return Answer(at, "", tuple(passed))
        if at <= now:
            passed += [at] if allowed == at and at > last_run else []
            fault = "has already passed"
        elif allowed is None:
            return Answer(None, _refusal(at, timing, "is after the schedule's end"), tuple(passed))
        else:
            after, fault = max(after, allowed - _SECOND), "the schedule's dates do not allow"
        last_run, problem = max(last_run, at), _refusal(at, timing, fault)
        if (last_run, after) == before:
            break
    return Answer(None, problem)


def _or_armed(found: Answer, ask: _Ask, question: Question) -> Answer:
    """Only a change in the data may put off an armed time: "tomorrow at nine" must come."""
    if question.armed is None:
        return found
    armed, first_asked = question.armed
    if found.at is not None and found.at <= armed:
        return Answer(found.at)
    withdrawn = not _READS_THE_CLOCK.search(question.trigger.query) and (
        _search(ask, question, first_asked).at == found.at
    )
    return Answer(found.at, found.problem) if withdrawn else Answer(armed)


def _ask(
    connection: "Connection", question: Question, last_run: datetime, now: datetime
) -> datetime | None:
    timing, dialect = question.timing, connection.dialect.name
    values = {"last_run": _bind(last_run, timing, dialect), "now": _bind(now, timing, dialect)}
    statement = bound(question.trigger.query, values, {"@lastrun": "last_run"})
    value = connection.execute(*statement).scalar()
    return None if value is None else _instant(value, timing)


def _bind(instant: datetime, timing: Timing, dialect: str) -> datetime | str:
    if dialect == "postgresql":
        return instant
    wall = instant.astimezone(zone(timing.timezone)).replace(tzinfo=None)
    return wall.isoformat(" ") if dialect == "sqlite" else wall


def _instant(value: object, timing: Timing) -> datetime:
    try:
        given = datetime.fromisoformat(value.strip()) if isinstance(value, str) else value
    except ValueError:
        given = None
    if not isinstance(given, date) or given.year not in _YEARS:
        raise DatabaseError(f"It returned {str(value)[:60]!r}, which is not a usable date or time.")
    moment = given if isinstance(given, datetime) else datetime.combine(given, time())
    whole = moment.replace(microsecond=0)
    instant = whole.astimezone(UTC) if whole.tzinfo else timing.wall_to_utc(whole)
    # Rounded up, so that :last_run is never earlier than the row that it came from.
    return instant + _SECOND if moment.microsecond else instant


def _refusal(at: datetime, timing: Timing, fault: str) -> str:
    local = at.astimezone(zone(timing.timezone))
    return f"The query returned {local:%Y-%m-%d %H:%M:%S} ({timing.timezone}), which {fault}."
