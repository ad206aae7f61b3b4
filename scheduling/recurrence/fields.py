"""The field types that triggers, calendars and schedules share."""

from collections.abc import Callable
from datetime import date, datetime, time
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, Field, PlainSerializer

from scheduling.recurrence import reading, words
from scheduling.recurrence.reading import WEEKDAYS
from scheduling.shapes import Hint

MOST_DATES = 20_000
WEEKDAY_LABELS = dict(zip(WEEKDAYS, words.DAY_NAMES, strict=True))


def as_set(key: Callable[[Any], Any] | None = None, *, may_be_empty: bool = False) -> Any:
    """Sorts a list and drops repeats. An empty one is refused: it could mean all or none."""

    def arrange(items: tuple[Any, ...]) -> tuple[Any, ...]:
        if not items and not may_be_empty:
            raise ValueError("Give at least one.")
        return tuple(sorted(set(items), key=key)) if len(items) > 1 else items

    return AfterValidator(arrange)


def _write_wall(wall: datetime) -> str:
    return f"{wall.date()}T{words.clock_time(wall)}"


def weekday_numbers(weekdays: tuple[str, ...]) -> list[int]:
    return [WEEKDAYS.index(name) for name in weekdays]


ONE_OR_MANY = BeforeValidator(reading.read_list)

TimeOfDay = Annotated[
    time,
    BeforeValidator(reading.read_time),
    PlainSerializer(words.clock_time, when_used="json", return_type=str),
]
LocalDate = Annotated[date, BeforeValidator(reading.read_date)]
WallTime = Annotated[
    datetime, BeforeValidator(reading.read_wall), PlainSerializer(_write_wall, when_used="json")
]
Instant = Annotated[AwareDatetime, BeforeValidator(reading.read_instant)]
Weekday = Annotated[
    Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"], BeforeValidator(reading.read_weekday)
]
MonthNumber = Annotated[int, BeforeValidator(reading.read_month), Hint(labels=words.MONTH_NAMES)]

Dates = Annotated[
    tuple[LocalDate, ...], Field(max_length=MOST_DATES), ONE_OR_MANY, as_set(may_be_empty=True)
]
Weekdays = Annotated[
    tuple[Weekday, ...],
    BeforeValidator(reading.read_weekday_list),
    as_set(WEEKDAYS.index),
    Hint(labels=WEEKDAY_LABELS),
]
Months = Annotated[tuple[MonthNumber, ...], ONE_OR_MANY, as_set(), Hint(labels=words.MONTH_NAMES)]
