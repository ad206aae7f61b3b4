"""What a scheduler says of its internal jobs. It travels with the heartbeat, at no extra write."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter

# One failure may be a lost race for a lock. This many in a row are a fault.
PERSISTENT = 3
_LONGEST_ERROR = 300


@dataclass(frozen=True)
class Vital:
    ran_at: datetime | None = None
    seconds: float = 0
    # In a row, up to now.
    failures: int = 0
    # The latest, kept after it has passed.
    error: str = ""
    error_at: datetime | None = None


_BY_NAME = TypeAdapter(dict[str, Vital])
_own: dict[str, Vital] = {}


def expect(name: str) -> None:
    _own.setdefault(name, Vital())


def note(name: str, at: datetime, seconds: float, error: str) -> None:
    vital = replace(_own[name], ran_at=at, seconds=round(seconds, 4), failures=0)
    if error:
        # It may quote anything, and must not keep the heartbeat from being stored.
        text = error[:_LONGEST_ERROR].encode(errors="replace").decode().replace("\0", "?")
        vital = replace(vital, failures=_own[name].failures + 1, error=text, error_at=at)
    _own[name] = vital


def keeps_failing(name: str) -> bool:
    return _own[name].failures >= PERSISTENT


def report() -> Any:
    return _BY_NAME.dump_python(dict(_own), mode="json", exclude_defaults=True)


def read(reported: Any) -> dict[str, Vital]:
    return _BY_NAME.validate_python(reported)
