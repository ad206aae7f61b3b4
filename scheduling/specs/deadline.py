from datetime import timedelta
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer, WithJsonSchema

from scheduling.shapes import Hint, format_duration, parse_duration

UNLIMITED = timedelta(days=36_500)


def _read(value: object) -> timedelta:
    return UNLIMITED if str(value).strip().lower() == "unlimited" else parse_duration(value)


def _write(deadline: timedelta) -> str:
    return "unlimited" if deadline == UNLIMITED else format_duration(deadline)


Limit = Annotated[
    timedelta,
    BeforeValidator(_read),
    PlainSerializer(_write, when_used="json"),
    WithJsonSchema({"type": "string"}),
]
StartingDeadline = Annotated[Limit, Hint(placeholder="10m, or unlimited")]
