"""What a change does to jobs' next times, by their plans before and after it."""

from datetime import datetime
from functools import cache
from itertools import islice
from typing import NamedTuple

from scheduling.files.diffs import Line
from scheduling.models import Job
from scheduling.recurrence import zone
from scheduling.recurrence.moved import timing_of

_TIMES_COMPARED = 50
_TIMES_SHOWN = 3

# A job's name, timing and moved times, by its id.
Plans = dict[int, tuple[str, str, str]]


class Shift(NamedTuple):
    """Each side starts at the first time that differs, and is in the job's zone."""

    job: str
    before: list[datetime]
    after: list[datetime]

    @property
    def lines(self) -> list[Line]:
        return [
            Line(sign, ", ".join(f"{at:%a %Y-%m-%d %H:%M:%S %Z}" for at in times))
            for sign, times in (("-", self.before), ("+", self.after))
            if times
        ]


def plans_in(project_name: str) -> Plans:
    jobs = Job.objects.filter(project__name=project_name, plan__isnull=False, problem="")
    rows = jobs.values_list("pk", "name", "plan__timing_json", "plan__moves")
    return {pk: (name, timing, moves) for pk, name, timing, moves in rows}


def shifts(old: Plans, new: Plans, now: datetime) -> list[Shift]:
    @cache  # jobs share schedules
    def times(timing_json: str, moves: str, count: int) -> list[datetime]:
        timing = timing_of(timing_json, moves)
        return [at.astimezone(zone(timing.timezone)) for at in islice(timing.times(now), count)]

    found = []
    for pk, (name, _, _) in (old | new).items():
        if old.get(pk) != new.get(pk):
            count = _TIMES_COMPARED if pk in old and pk in new else _TIMES_SHOWN
            before, after = (
                times(*side[pk][1:], count) if pk in side else [] for side in (old, new)
            )
            if (same := _shared(before, after)) < max(len(before), len(after)):
                found.append(Shift(name, before[same:][:_TIMES_SHOWN], after[same:][:_TIMES_SHOWN]))
    return sorted(found, key=lambda shift: shift.job)


def _shared(one: list[datetime], other: list[datetime]) -> int:
    """By timestamps: Python holds no time in a repeated hour equal to one in another zone."""
    alike = [a.timestamp() == b.timestamp() for a, b in zip(one, other, strict=False)]
    return [*alike, False].index(False)
