"""The planned times that a pause covers, by the plans in force at each of them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache
from itertools import islice, takewhile
from typing import NamedTuple

from django.db.models import Q, QuerySet

from scheduling.engine.missed import TICK
from scheduling.models import Job, Plan
from scheduling.recurrence.moved import timing_of

# From its start until, but not including, its end.
Stretch = tuple[datetime, datetime]


class Affected(NamedTuple):
    job_id: int
    name: str
    times: list[datetime]
    more: bool


def affected(jobs: QuerySet[Job], stretches: Sequence[Stretch], most: int) -> Iterator[Affected]:
    """Each job that has times in the stretches, by name, with its first `most`."""
    if not stretches:
        return
    start, end = stretches[0][0], stretches[-1][1]
    # A job whose plan began before the stretches needs no earlier one.
    wanted = Q(pk__in=jobs.values("plan")) | Q(job__in=jobs.filter(plan__since__gte=start))
    plans = Plan.objects.filter(wanted, since__lt=end).order_by("job__name", "job", "pk")
    histories = defaultdict(list)
    columns = ("job", "job__name", "since", "until", "timing_json", "moves")
    for pk, name, since, retired, timing_json, moves in plans.values_list(*columns):
        histories[pk, name].append((since, retired, timing_json, moves))

    @cache  # jobs share schedules
    def times_of(timing_json: str, moves: str, after: datetime, until: datetime) -> list[datetime]:
        try:
            return list(islice(_within(timing_json, moves, stretches, after, until), most + 1))
        except ValueError:  # the plan pass sets such a job aside
            return []

    for (pk, name), history in histories.items():
        ends = [*(since for since, *_ in history[1:]), end]
        times = [
            at
            for (since, retired, timing_json, moves), replaced in zip(history, ends, strict=True)
            if (until := retired or replaced) >= start
            for at in times_of(timing_json, moves, max(since, start - TICK), until)
        ]
        if times:
            yield Affected(pk, name, times[:most], len(times) > most)


def _within(
    timing_json: str, moves: str, stretches: Sequence[Stretch], after: datetime, until: datetime
) -> Iterator[datetime]:
    timing = timing_of(timing_json, moves)
    for start, end in stretches:
        last = min(end - TICK, until)
        yield from takewhile(last.__ge__, timing.times(max(start - TICK, after)))
        after = max(after, last)  # a window's openings may overlap
