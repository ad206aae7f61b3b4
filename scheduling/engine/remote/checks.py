"""What the engine takes on trust from a built-in agent, and checks when it comes from afar."""

from collections.abc import Iterable
from datetime import datetime

from scheduling.messages import Exchange, Hello, Report
from scheduling.models import RunState
from scheduling.wire import MOST_CAPACITY

_ENDINGS = (RunState.SUCCEEDED, RunState.FAILED, RunState.TIMED_OUT, RunState.CANCELLED)
_ID, _STEP = range(2**63), range(2**15)


def check_hello(hello: Hello) -> None:
    """Raises `ValueError`, as the others do."""
    short = [hello.identity, hello.boot_id, hello.version, hello.timezone, *hello.users]
    _require(all(_fits(text, 64) for text in short) and _fits(hello.host, 255), "a name")
    _require(len(hello.users) <= 1_000, "the number of users")
    _require(1 <= hello.capacity <= MOST_CAPACITY, "the capacity")
    _require(0 <= hello.pid < 2**31, "the process id")


def check_exchange(message: Exchange) -> None:
    check_reports(message.reports)
    _require(0 <= message.free_slots <= MOST_CAPACITY, "the number of free slots")
    _require(all(c.attempt_id in _ID and c.step in _STEP for c in message.children), "a child")


def check_reports(reports: Iterable[Report]) -> None:
    for report in reports:
        states = _ENDINGS if report.finished_at else (RunState.RUNNING,)
        _require(report.attempt_id in _ID, "an attempt's id")
        _require(report.state in states and _fits(report.reason_code, 30), "an attempt's state")
        _require(all(step.state in RunState.values for step in report.steps), "a step's state")
        _require(all(c.position in _ID and c.step in _STEP for c in report.chunks), "an output")
        times = [report.started_at, report.finished_at, *(chunk.at for chunk in report.chunks)]
        times += [at for step in report.steps for at in (step.started_at, step.finished_at)]
        _require(all(map(_is_an_instant, filter(None, times))), "a time")


def _is_an_instant(time: datetime) -> bool:
    return time.tzinfo is not None and 1_970 <= time.year < 9_000


def _fits(text: str, length: int) -> bool:
    return len(text) <= length and "\0" not in text


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise ValueError(f"{what} is out of bounds")
