from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from scheduling.recurrence import words
from scheduling.recurrence.fields import ONE_OR_MANY, Months, Weekdays, as_set, weekday_numbers
from scheduling.recurrence.frame import Frame
from scheduling.recurrence.reading import read_place
from scheduling.recurrence.triggers.by_day import (
    TIMES_OR_REPEAT,
    Repeating,
    Shift,
    Shiftable,
    Times,
)
from scheduling.recurrence.units import at_places, month_of, months_over, on_weekday
from scheduling.shapes import Hint, OneOf, Problem, blame


def _place(most: int, from_end: int, expected: str) -> BeforeValidator:
    return BeforeValidator(partial(read_place, most=most, from_end=from_end, expected=expected))


def _labels(places: Iterable[int]) -> Hint:
    return Hint(labels={place: words.sentence_case(words.place(place)) for place in places})


MonthDays = Annotated[
    tuple[Annotated[int, _place(31, 1, "a day of the month: 1 to 31, or -1 for the last")], ...],
    ONE_OR_MANY,
    as_set(words.from_the_end_last),
    Hint(labels={**{day: str(day) for day in range(1, 32)}, -1: "Last day"}),
]
Weeks = Annotated[
    tuple[Annotated[int, _place(4, 1, "a week of the month: 1 to 4, or -1 for the last")], ...],
    ONE_OR_MANY,
    as_set(words.from_the_end_last),
    _labels([1, 2, 3, 4, -1]),
]
BusinessDay = Annotated[
    Annotated[int, _place(31, 31, "a business day: 1 to 31, or from the end -1 to -31")] | None,
    _labels([1, -1, *range(2, 32), *range(-2, -32, -1)]),
]

_WHICH_DAYS = OneOf(
    "Day of the month",
    {
        "On dates": ("days",),
        "On weekdays": ("weeks", "weekdays"),
        "On a business day": ("business_day",),
    },
)


class Monthly(Shiftable):
    """On dates, weekdays or a business day of the month."""

    label = "Monthly"
    alternatives = (_WHICH_DAYS, TIMES_OR_REPEAT)
    presets = {
        "The 1st at 06:00": {"kind": "monthly", "days": [1], "times": ["06:00"]},
        "The last day at 23:00": {"kind": "monthly", "days": [-1], "times": ["23:00"]},
        "The first business day": {"kind": "monthly", "business_day": 1, "times": ["09:00"]},
        "The last business day": {"kind": "monthly", "business_day": -1, "times": ["17:00"]},
        "The last Friday of each quarter": {
            "kind": "monthly",
            "months": [3, 6, 9, 12],
            "weeks": [-1],
            "weekdays": ["fri"],
            "times": ["17:00"],
        },
    }

    kind: Literal["monthly"]
    every: int = Field(
        1,
        ge=1,
        le=120,
        title="Every how many months",
        description="Counted from the month of the start date.",
    )
    months: Months = Field((), title="Only in", description="Leave empty for any month.")
    days: MonthDays = Field(
        (), title="Dates", description="A date that a month lacks becomes its last day."
    )
    weeks: Weeks = Field((), title="Which", description="As in “the first and third Monday”.")
    weekdays: Weekdays = Field((), title="Weekdays", description="One or more weekdays.")
    business_day: BusinessDay = Field(
        None, title="Business day", description="Counted on the schedule's calendar."
    )
    times: Times = ()
    repeat: Repeating = None
    shift: Shift = None

    @model_validator(mode="after")
    def _names_its_days_one_way(self) -> Self:
        ways = "days, weeks with weekdays, or business_day"
        given = [self.days, self.weeks or self.weekdays, self.business_day]
        if not any(given):
            raise blame("days", message=f"Say which days of the month: give {ways}.")
        if sum(map(bool, given)) > 1:
            field = "days" if self.days else "business_day"
            raise blame(field, message=f"Give only one of {ways}.")
        if self.weeks and not self.weekdays:
            raise blame("weekdays", message="Say which weekdays, as in “the first Monday”.")
        if self.weekdays and not self.weeks:
            raise blame("weeks", message="Say which of them in the month: 1 to 4, or the last.")
        return self

    def named_days(self, frame: Frame, among: range) -> Iterator[int]:
        month_zero = month_of(frame.day_zero).serial
        for month in months_over(among):
            if (month.serial - month_zero) % self.every:
                continue
            if not self.months or month.number in self.months:
                yield from sorted({day for day in self._in(month.days, frame) if day in among})

    def _in(self, month: range, frame: Frame) -> Iterator[int]:
        yield from at_places(month, (min(day, len(month)) for day in self.days))
        for weekday in weekday_numbers(self.weekdays):
            yield from at_places(on_weekday(month, weekday), self.weeks)
        if self.business_day:
            yield from at_places(list(filter(frame.is_open, month)), [self.business_day])

    def describe_days(self) -> str:
        if self.business_day:
            which = f"{words.place(self.business_day)} business day"
        elif self.weeks:
            names = (words.DAY_NAMES[number] for number in weekday_numbers(self.weekdays))
            which = f"{words.listed(map(words.place, self.weeks))} {words.listed(names)}"
        else:
            which = words.month_days(self.days)
        step = "every month" if self.every == 1 else f"every {words.place(self.every)} month"
        if not self.months:
            return f"the {which} of {step}"
        chosen = words.months(self.months)
        return f"the {which} of {chosen if self.every == 1 else f'{step} ({chosen} only)'}"

    def why_never(self, frame: Frame) -> Problem:
        start = month_of(frame.day_zero).serial
        reached = {(start + self.every * step) % 12 + 1 for step in range(12)}
        if self.months and reached.isdisjoint(self.months):
            step = words.every(self.every, "month")
            return Problem(("months",), f"Counting {step} from the start never reaches these.")
        return Problem(("business_day",), "None of the months has that many business days.")
