"""The rules again, in the plainest way: look at the wall clock once a minute.

It shares no code with the product, and is slow enough to need none of its tricks.
"""

from calendar import monthrange
from datetime import date, datetime, time, timedelta
from functools import cache
from itertools import accumulate

from scheduling.recurrence import zone

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)
NAMES = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


@cache
def minutes_around(zone_name, middle):
    """Pairs of an instant and what the clock shows, for four days each way."""
    instants = (middle + MINUTE * step for step in range(-4 * 1440, 4 * 1440))
    return [(now, now.astimezone(zone(zone_name)).replace(tzinfo=None)) for now in instants]


def times(schedule, minutes):
    fired = set()
    for trigger in schedule["triggers"]:
        fired |= _fired(trigger, schedule, minutes)
    start = date.fromisoformat(schedule["start_date"])
    end = date.fromisoformat(schedule.get("end_date") or "9999-12-31")
    # A clock that goes back across midnight does not undo a schedule's start or end.
    latest_dates = accumulate((wall.date() for _, wall in minutes), max)
    return [
        now
        for (now, wall), latest in zip(minutes, latest_dates, strict=True)
        if now in fired
        and start <= latest <= end
        and (not schedule["skip_closed_days"] or _open(wall.date(), schedule))
    ]


def _fired(trigger, schedule, minutes):
    if trigger["kind"] == "cron":
        return _cron(trigger["expression"], minutes)
    if trigger["kind"] == "interval":
        return _interval(trigger, minutes)
    if trigger["kind"] == "once":
        return _fixed(datetime.fromisoformat(trigger["at"]).__eq__, minutes)
    days = _days(trigger, schedule, minutes[0][1].date())
    if "repeat" in trigger:
        return _repeat(trigger["repeat"], days, minutes)
    wanted = set(map(time.fromisoformat, trigger["times"]))
    return _fixed(lambda wall: wall.time() in wanted and wall.date() in days, minutes)


def _fixed(matches, minutes):
    last_seen, expected = {}, minutes[0][1]
    for now, wall in minutes:
        while expected < wall:  # the clock jumped over these
            if matches(expected):
                last_seen[expected] = now
            expected += MINUTE
        if matches(wall):
            last_seen[wall] = now
        expected = wall + MINUTE
    return set(last_seen.values())


def _cron(expression, minutes):
    minute, hour, day, _, weekday = expression.split()

    def has(field, value, lowest=0):
        if field.startswith("*"):
            return (value - lowest) % int(field[2:] or 1) == 0
        return str(value) in field.split(",")

    def matches(wall):
        if not (has(minute, wall.minute) and has(hour, wall.hour)):
            return False
        both = has(day, wall.day, 1), has(weekday, wall.isoweekday() % 7)
        return all(both) if "*" in day + weekday else any(both)

    if "*" in minute + hour:
        return {now for now, wall in minutes if matches(wall)}
    return _fixed(matches, minutes)


def _window(window):
    return time.fromisoformat(window["from"]), time.fromisoformat(window["until"])


def _step(holder):
    return MINUTE * int(holder["every"].removesuffix("m"))


def _interval(trigger, minutes):
    (start,) = _fixed(datetime.fromisoformat(trigger["start"]).__eq__, minutes)
    opens, closes = _window(trigger.get("between", {"from": "00:00", "until": "23:59"}))
    join, step = (all if opens <= closes else any), _step(trigger)
    return {
        now
        for now, wall in minutes
        if now >= start
        and not (now - start) % step
        and join([wall.time() >= opens, wall.time() <= closes])
    }


def _repeat(repeat, days, minutes):
    (opens, closes), step, fired = _window(repeat), _step(repeat), set()
    for day in days:
        first = datetime.combine(day, opens)
        last = datetime.combine(day + DAY * (closes < opens), closes)
        if minutes[0][1] <= first <= minutes[-1][1]:
            inside = [now for now, wall in minutes if first <= wall <= last]
            opening = next(now for now, wall in minutes if wall >= first)
            fired |= {now for now in inside if not (now - opening) % step}
    return fired


def _open(day, schedule):
    calendar = schedule["calendar"]
    return NAMES[day.weekday()] in calendar["workdays"] and str(day) not in calendar["holidays"]


def _days(trigger, schedule, near):
    days = set()
    for day in (near + DAY * step for step in range(-30, 40)):
        if _named(day, trigger, schedule):
            while trigger.get("shift") and not _open(day, schedule):
                day += DAY if trigger["shift"] == "after" else -DAY
            days.add(day)
    return days


def _named(day, trigger, schedule):
    start, every = date.fromisoformat(schedule["start_date"]), trigger["every"]
    if NAMES[day.weekday()] not in trigger.get("weekdays", NAMES):
        return False
    if trigger["kind"] == "daily":
        return (day - start).days % every == 0 and (
            not trigger["business_days"] or _open(day, schedule)
        )
    if trigger["kind"] == "weekly":
        return ((day - start).days + start.weekday()) // 7 % every == 0
    if ((day.year - start.year) * 12 + day.month - start.month) % every:
        return False
    length = monthrange(day.year, day.month)[1]
    if "days" in trigger:
        return any(day.day == (length if n == -1 else min(n, length)) for n in trigger["days"])
    if "weeks" in trigger:
        is_last = -1 in trigger["weeks"] and day.day + 7 > length
        return is_last or (day.day + 6) // 7 in trigger["weeks"]
    working = [n for n in range(1, length + 1) if _open(day.replace(day=n), schedule)]
    place = trigger["business_day"]
    return (working if place > 0 else working[::-1])[abs(place) - 1 : abs(place)] == [day.day]
