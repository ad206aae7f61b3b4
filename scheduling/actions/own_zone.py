from pydantic import Field

from scheduling.actions.actor import Actor
from scheduling.actions.own_account import changing_account
from scheduling.models import User
from scheduling.recurrence import Zone
from scheduling.shapes import Spec


class ZoneChoice(Spec):
    timezone: Zone | None = Field(
        None, title="Time zone", description="Left blank, times follow your browser."
    )


def choose_own_zone(user: User, choice: ZoneChoice, *, by: Actor) -> None:
    user.timezone = choice.timezone or ""
    with changing_account(user, "time zone chosen", by, choice.to_json()):
        user.save(update_fields=["timezone"])
