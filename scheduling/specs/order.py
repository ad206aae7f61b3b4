from typing import Annotated, Self

from pydantic import Field, model_validator

from scheduling.recurrence import Zone
from scheduling.recurrence.fields import LocalDate
from scheduling.shapes import Hint, Name, Spec, blame
from scheduling.specs.inputs import Inputs, RunType, Source
from scheduling.specs.resolution import sourced
from scheduling.specs.values import Values
from scheduling.specs.windows import window_between

RUN_TYPES = {"default": "Default", "historical": "Historical", "partial": "Partial reload"}
_LAST_YEAR = 9_000


class RunOrder(Spec):
    """What a person chooses for one run."""

    profile: Name | None = Field(None, title="Override profile")
    type: Annotated[RunType, Hint(labels=RUN_TYPES)] = Field("default", title="Run type")
    first_day: LocalDate | None = Field(None, alias="from", title="From")
    last_day: LocalDate | None = Field(None, alias="to", title="To", description="Included.")
    values: Values = Field({}, title="Values")
    as_of: LocalDate | None = Field(None, title="Business date")
    timezone: Zone | None = Field(None, title="Time zone", description="Dates are read in it.")

    @model_validator(mode="after")
    def _dates_suit_the_type(self) -> Self:
        days = {"from": self.first_day, "to": self.last_day}
        for key, day in days.items():
            if self.type == "partial" and day is None:
                raise blame(key, message="A partial reload needs its first and last dates.")
            if self.type != "partial" and day is not None:
                raise blame(key, message="Only a partial reload takes dates.")
        for key, day in (days | {"as_of": self.as_of}).items():
            if day and day.year > _LAST_YEAR:
                raise blame(key, message="This is too far ahead.")
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise blame("to", message="The last date comes before the first.")
        return self

    def inputs(self, timezone: str) -> Inputs:
        first, last = self.first_day, self.last_day
        return Inputs(
            values=sourced(self.values, Source.DIALOG),
            business_date=self.as_of,
            type=self.type,
            window=window_between(first, last, timezone) if first and last else None,
        )
