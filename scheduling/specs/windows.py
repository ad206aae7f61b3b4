"""The span of data that a run is to load."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from scheduling.recurrence import zone
from scheduling.shapes import Invalid
from scheduling.specs.inputs import Sourced, Window
from scheduling.specs.operation import BACK_DAYS, FORWARD_DAYS, HISTORY_START

_MOST_DAYS = 36_500


def window_until(
    due_at: datetime, timezone: str, values: Mapping[str, Sourced], mark: datetime | None
) -> Window:
    """From the mark, or without one from the start of history. Days are those of the zone."""
    if mark is None:
        start = _midnight(date.fromisoformat(values[HISTORY_START].text), timezone)
    else:
        start = _moved(mark, timezone, relativedelta(days=-_days(values, BACK_DAYS)))
    end = _moved(due_at, timezone, relativedelta(days=_days(values, FORWARD_DAYS)))
    far_end = max(end, _moved(due_at, timezone, relativedelta(years=1)))
    return Window(start=min(start, end), end=end, far_end=far_end)


def window_between(first: date, last: date, timezone: str) -> Window:
    end = _midnight(last + timedelta(days=1), timezone)
    return Window(start=_midnight(first, timezone), end=end, far_end=end)


def _days(values: Mapping[str, Sourced], name: str) -> int:
    text = values[name].text if name in values else "0"
    # Fewer than none would leave a gap between one window and the next.
    if not (text.isdecimal() and len(text) < 10 and int(text) <= _MOST_DAYS):
        raise Invalid.at("values", name, message=f"Give from 0 to {_MOST_DAYS:,} days.")
    return int(text)


def _midnight(day: date, timezone: str) -> datetime:
    return datetime.combine(day, time(), zone(timezone)).astimezone(UTC)


def _moved(instant: datetime, timezone: str, by: relativedelta) -> datetime:
    # Adding nothing to a repeated time would still take it for the first of the two.
    return (instant.astimezone(zone(timezone)) + by if by else instant).astimezone(UTC)
