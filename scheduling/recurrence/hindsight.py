"""The times that a schedule would have had before it began."""

from datetime import date, datetime, timedelta
from itertools import islice

from scheduling.recurrence.timing import Timing
from scheduling.recurrence.units import FIRST_YEAR, moment_of

_COMPARED = 20
# Four years, in which any likely rhythm comes round again.
_MOST_DAYS_TRIED = 1_462
_SECOND = timedelta(seconds=1)


def begun_by(timing: Timing, day: date, now: datetime) -> Timing:
    """The same rhythm, starting no later than `day`. Unchanged if there is no such thing.

    "Every N" counts from the start, so that moves only by a number of days which leaves the
    real times where they are.
    """
    origin = moment_of(timing.frame(now).origin)
    least = (timing.local_date(origin) - max(day, date(FIRST_YEAR, 1, 1))).days + 1
    real = list(islice(timing.times(origin - _SECOND), _COMPARED))
    if least <= 0 or not real:
        return timing
    starts = {name: getattr(timing, name) for name in ("start_date", "starts_at", "anchor")}
    for days in range(least, least + _MOST_DAYS_TRIED):
        earlier = {name: start - timedelta(days) for name, start in starts.items() if start}
        candidate = Timing.take(timing, **earlier)
        times = candidate.times(real[0] - _SECOND)
        if all(at == next(times, None) for at in real):
            return candidate
    return timing
