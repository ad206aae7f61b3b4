"""Which days are business days."""

from bisect import bisect_left
from datetime import date, timedelta
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from scheduling.recurrence.fields import Dates, Weekdays
from scheduling.recurrence.public_holidays import (
    country_code,
    holidays_in,
    market_code,
    subdivision_code,
)
from scheduling.recurrence.reading import WEEKDAYS
from scheduling.recurrence.words import DAY_NAMES
from scheduling.shapes import Description, Spec


def _holds(dates: tuple[date, ...], day: date) -> bool:
    index = bisect_left(dates, day)
    return index < len(dates) and dates[index] == day


class Calendar(Spec):
    """The working weekdays and holidays of a place or market."""

    description: Description = Field("", title="Description")
    country: Annotated[str, AfterValidator(country_code)] | None = Field(
        None, title="Country", description="Its public holidays are closed."
    )
    subdivision: str | None = Field(
        None, title="Region", description="A state or province with holidays of its own."
    )
    market: Annotated[str, AfterValidator(market_code)] | None = Field(
        None, title="Market", description="An exchange or payment system whose holidays are closed."
    )
    workdays: Weekdays = Field(
        ("mon", "tue", "wed", "thu", "fri"),
        title="Working weekdays",
        description="The other weekdays are closed.",
    )
    holidays: Dates = Field((), title="Extra closed dates", description="Your own days off.")
    open_days: Dates = Field(
        (), title="Extra open dates", description="Business days whatever else would close them."
    )

    @field_validator("subdivision")
    @classmethod
    def _is_in_the_country(cls, text: str | None, info: ValidationInfo) -> str | None:
        if text is None or "country" not in info.data:  # a wrong country has its own message
            return text
        if info.data["country"] is None:
            raise ValueError("Choose the country that this region is in.")
        return subdivision_code(info.data["country"], text)

    def is_business_day(self, day: date) -> bool:
        if _holds(self.open_days, day):
            return True
        return WEEKDAYS[day.weekday()] in self.workdays and not self._holiday(day)

    def why_closed(self, day: date) -> str | None:
        """The holiday's name, or else the weekday's. None on a business day."""
        if self.is_business_day(day):
            return None
        return self._holiday(day) or DAY_NAMES[day.weekday()]

    def previous_business_day(self, day: date) -> date:
        """The last one strictly before `day`."""
        return self._step(day, timedelta(days=-1))

    def next_business_day(self, day: date) -> date:
        """The first one strictly after `day`."""
        return self._step(day, timedelta(days=1))

    def _step(self, day: date, step: timedelta) -> date:
        day += step
        while not self.is_business_day(day):
            day += step
        return day

    def _holiday(self, day: date) -> str | None:
        if self.country and (
            name := holidays_in(day.year, self.country, self.subdivision).get(day)
        ):
            return name
        if self.market and (name := holidays_in(day.year, self.market).get(day)):
            return name
        return "Extra closed date" if _holds(self.holidays, day) else None
