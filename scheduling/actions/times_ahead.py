from datetime import UTC, datetime

from scheduling.recurrence.units import LAST_YEAR
from scheduling.shapes import Invalid

# In UTC, as times are stored and read again: a zone's year ends earlier or later.
_BEYOND = datetime(LAST_YEAR + 1, 1, 1, tzinfo=UTC)


def require_ahead(field: str, time: datetime, now: datetime) -> None:
    if time <= now:
        raise Invalid.at(field, message="This time has already passed.")
    if time >= _BEYOND:
        raise Invalid.at(field, message=f"This is too far ahead. Times end in {LAST_YEAR}.")
