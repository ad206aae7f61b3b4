"""A cron expression in plain words.

The days are worded from what was parsed: cron-descriptor does not know when the two day fields
mean "or" and when "and".
"""

from datetime import timedelta

from scheduling.recurrence import units, words
from scheduling.recurrence.cron.days import Dates, Weekdays
from scheduling.recurrence.cron.expression import Expression
from scheduling.recurrence.cron.values import DAY, HOUR, MINUTE, SECOND, values_of
from scheduling.recurrence.units import time_of

_MOST_TIMES_NAMED = 5


def describe(cron: Expression) -> str:
    days = _days(cron)
    if len(cron.times) <= _MOST_TIMES_NAMED:
        return words.sentence_case(f"{days} {words.at_times(map(time_of, cron.times))}")
    return words.sentence_case(
        _times(cron) if days == "every day" else f"{days.rstrip(',')}, {_times(cron)}"
    )


def _times(cron: Expression) -> str:
    first, last = cron.times[0], cron.times[-1]
    step = cron.times[1] - first
    if [*cron.times] == [*range(first, last + 1, step)] and (
        first >= step or last + step < units.DAY
    ):
        hours = words.from_to(time_of(first), time_of(last))
        return f"{words.every_length(timedelta(seconds=step))} {hours}"
    return _as_cron_descriptor_has_it(cron)


def _as_cron_descriptor_has_it(cron: Expression) -> str:
    from cron_descriptor import Options, get_description  # type: ignore[import-untyped]

    # It would read 9-9 as a span, and a wrapped range is clearer as the list it stands for.
    fields = []
    for text, column in zip(cron.time_fields, (SECOND, MINUTE, HOUR), strict=True):
        values = values_of(text, column)
        listed = len(values) == 1 or ("/" in text and "-" in text and len(values) <= 6)
        fields.append(",".join(map(str, values)) if listed else text)
    if fields[0] == "0":
        del fields[0]
    options = Options(use_24hour_time_format=True, locale_code="en_US")
    said: str = get_description(" ".join([*fields, "* * *"]), options)
    return said[0].lower() + said[1:]


def _days(cron: Expression) -> str:
    any_date = {*DAY.values} <= {*cron.dates.exact}
    any_weekday = len(cron.weekdays.weekly) == 7
    months = words.months(cron.months) if len(cron.months) < 12 else ""
    in_months = f" in {months}" if months else ""
    if (any_date or any_weekday) if cron.either_day else (any_date and any_weekday):
        return f"every day{in_months}"
    if any_date and not cron.weekdays.placed:
        return _weekdays(cron.weekdays) + in_months
    of_months = f"of {months or 'every month'}"
    if any_date:
        return f"{_weekdays(cron.weekdays)} {of_months}"
    dates = f"{_dates(cron.dates)} {of_months}"
    if any_weekday:
        return dates
    if cron.either_day:
        return f"{dates}, and {_weekdays(cron.weekdays)}{in_months},"
    return f"{dates}, if it is {_weekdays(cron.weekdays).replace('every', 'a')},"


def _dates(dates: Dates) -> str:
    named = "odd days" if dates.exact == tuple(DAY.values[::2]) else ""
    parts = [f"the {named or words.month_days(dates.exact)}"] if dates.exact else []
    for place in dates.nearest_weekday:
        nearest = f"the weekday nearest the {words.month_days([place])}"
        parts.append("the last weekday" if place == -1 else nearest)
    return words.listed(parts)


def _weekdays(weekdays: Weekdays) -> str:
    parts = [f"every {words.weekdays(weekdays.weekly)}"] if weekdays.weekly else []
    return words.listed(parts + words.placed_weekdays(weekdays.placed))
