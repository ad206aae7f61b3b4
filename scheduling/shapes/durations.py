import re
from datetime import timedelta
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer, WithJsonSchema

from scheduling.shapes.base import Hint

_UNITS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
_PART = re.compile(
    r"([0-9]{1,10}) ?(d(?:ays?)?|h(?:ours?|rs?)?|m(?:inutes?|ins?)?|s(?:econds?|ecs?)?) ?"
)
_LONGEST_DAYS = 3_660
_LONGEST_TEXT = 100


def parse_duration(value: object) -> timedelta:
    """Reads `90s`, `15m`, `1h30m` or `2 days`. A bare number is refused: its unit is a guess."""
    if isinstance(value, timedelta):
        return value
    text = str(value).strip().lower()
    if not 0 < len(text) <= _LONGEST_TEXT or _PART.sub("", text):
        raise ValueError(f"“{text[:40]}” is not a duration. Write it like 90s, 15m, 2h or 1d.")
    seconds = sum(int(number) * _UNITS[unit[0]] for number, unit in _PART.findall(text))
    if not 0 < seconds <= _LONGEST_DAYS * _UNITS["d"]:
        raise ValueError(f"A duration must be from 1 second to {_LONGEST_DAYS} days.")
    return timedelta(seconds=seconds)


def format_duration(duration: timedelta) -> str:
    seconds, text = int(duration.total_seconds()), ""
    for unit, size in _UNITS.items():
        count, seconds = divmod(seconds, size)
        text += f"{count}{unit}" if count else ""
    return text or "0s"


Duration = Annotated[
    timedelta,
    BeforeValidator(parse_duration),
    PlainSerializer(format_duration, when_used="json"),
    WithJsonSchema({"type": "string"}),
    Hint(placeholder="15m"),
]
