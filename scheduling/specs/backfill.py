from typing import Self

from pydantic import Field, model_validator

from scheduling.recurrence.fields import LocalDate
from scheduling.shapes import Spec, blame

MOST_RUNS = 1_000


class Backfill(Spec):
    first_day: LocalDate = Field(alias="from", title="From", description="In the job's time zone.")
    last_day: LocalDate = Field(alias="to", title="To", description="This day is included.")
    include_succeeded: bool = Field(False, title="Also run times that succeeded")

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.last_day < self.first_day:
            raise blame("to", message="The last date comes before the first.")
        return self
