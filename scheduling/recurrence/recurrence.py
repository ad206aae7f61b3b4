"""What a schedule says, whatever its zone and calendar."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationInfo, WrapValidator, model_validator

from scheduling.recurrence import words
from scheduling.recurrence.fields import LocalDate, WallTime
from scheduling.recurrence.triggers import AnyTrigger
from scheduling.shapes import Hint, Spec, blame

_MOST_DESCRIBED = 3


def _none_if_stored_so(value: Any, validate: Any, info: ValidationInfo) -> Any:
    """Nobody may write a schedule without triggers, but a job with no schedule has such a plan."""
    return () if info.mode == "json" and value == [] else validate(value)


class Recurrence(Spec):
    triggers: Annotated[
        tuple[AnyTrigger, ...],
        Field(min_length=1, max_length=20),
        BeforeValidator(lambda value: [value] if isinstance(value, dict) else value),
        WrapValidator(_none_if_stored_so),
    ] = Field(title="Triggers", description="Their times are merged; one instant fires once.")
    start_date: LocalDate | None = Field(
        None, title="Start date", description="The first day on which it may run."
    )
    end_date: LocalDate | None = Field(
        None, title="End date", description="The last day on which it may run."
    )
    starts_at: Annotated[WallTime | None, Hint(advanced=True)] = Field(
        None, title="Exact start", description="Nothing runs before this date and time."
    )
    expires_at: Annotated[WallTime | None, Hint(advanced=True)] = Field(
        None, title="Exact expiry", description="Nothing runs after this date and time."
    )
    skip_closed_days: bool = Field(
        False, title="Skip closed days", description="Run only on the calendar's business days."
    )

    @model_validator(mode="after")
    def _repeats_no_sole_trigger(self) -> Self:
        if len(self.triggers) > 1:
            roles = [trigger.sole_role() for trigger in self.triggers]
            for index, role in enumerate(roles):
                if role and role in roles[:index]:
                    raise blame("triggers", index, message=f"A schedule has at most one {role}.")
        return self

    @property
    def foreseeable(self) -> bool:
        """Whether all of its times can be known ahead."""
        return all(trigger.foreseeable for trigger in self.triggers)

    def describe(self) -> str:
        """Plain words. The start date is left out, since every saved schedule has one."""
        if not self.triggers:
            return "No schedule"
        first, *rest = dict.fromkeys(trigger.describe() for trigger in self.triggers)
        if len(rest) >= _MOST_DESCRIBED:
            rest = [rest[0], f"and {len(rest) - 1} more"]
        text = "; ".join([first, *(part[0].lower() + part[1:] for part in rest)])
        if self.skip_closed_days:
            text += ", except on closed days"
        if self.starts_at:
            text += f", from {words.date_time(self.starts_at)}"
        if self.expires_at and not (self.end_date and self.end_date < self.expires_at.date()):
            return f"{text}, until {words.date_time(self.expires_at)}"
        return f"{text}, until {words.day_date(self.end_date)}" if self.end_date else text
