from datetime import UTC, datetime
from itertools import islice

from scheduling.recurrence import Timing, zone

NOW = datetime(2027, 1, 1, tzinfo=UTC)  # a Friday


def at(text):
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def timing(*triggers, timezone="UTC", **more):
    return Timing.parse({"timezone": timezone, "triggers": list(triggers), **more})


def cron(expression):
    return {"kind": "cron", "expression": expression}


def daily(*times, **more):
    return {"kind": "daily", "times": list(times) or None, **more}


def rrule(*lines):
    return {"kind": "rrule", "rule": "\n".join(lines)}


def local_times(schedule, count, after=NOW, shape="%Y-%m-%d %H:%M"):
    here = zone(schedule.timezone)
    return [f"{time.astimezone(here):{shape}}" for time in islice(schedule.times(after), count)]
