from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from scheduling.recurrence import words
from scheduling.recurrence.fields import TimeOfDay
from scheduling.shapes import Hint, Name, Spec, blame, listed

_ENDINGS = {"success": "succeeds", "failure": "fails", "end": "ends"}
_LABELS = {
    "success": "Succeeds",
    "failure": "Fails, times out or is lost",
    "end": "Ends in any way",
}


class Chain(Spec):
    operations: Annotated[
        tuple[Name, ...],
        Field(min_length=1, max_length=50),
        BeforeValidator(listed),
        AfterValidator(lambda names: tuple(dict.fromkeys(names))),
    ] = Field(title="Operations", description="Several must all succeed for one business date.")
    on: Annotated[Literal["success", "failure", "end"], Hint(labels=_LABELS)] = Field(
        "success", title="When it"
    )
    until: TimeOfDay | None = Field(
        None, title="Wait for the rest until", description="For several, in the first one's zone."
    )

    @model_validator(mode="after")
    def _several_have_a_limit(self) -> Self:
        if len(self.operations) == 1:
            if self.until is not None:
                raise blame("until", message="Only a wait for several operations has an end.")
        elif self.on != "success":
            raise blame("on", message="A job can wait for several operations only to succeed.")
        elif self.until is None:
            raise blame("until", message="Give the time of day at which to give up waiting.")
        return self

    def describe(self) -> str:
        *others, last = self.operations
        if self.until is None:
            return f"When {last} {_ENDINGS[self.on]}"
        limit = words.clock_time(self.until)
        return f"When {', '.join(others)} and {last} have all succeeded, until {limit}"
