"""A recurrence rule in plain words."""

from scheduling.recurrence import words
from scheduling.recurrence.rrule.days import DayFilter, day_filter
from scheduling.recurrence.rrule.rule import Rule
from scheduling.recurrence.rrule.walls import times_in_period
from scheduling.recurrence.units import time_of


def describe(rule: Rule) -> str:
    wanted = day_filter(rule)
    text = words.every(rule.interval, rule.frequency.unit)
    if days := _days(wanted):
        text += f" on {days}"
    if wanted.weeks:
        text += f" in the {_places(wanted.weeks)} week"
    if wanted.months:
        text += f" in {words.months(wanted.months)}"
    text += _limits(rule) if rule.repeating else _times(rule)
    if rule.start.zone:
        text += f" ({rule.start.zone})"
    if places := rule.by.get("BYSETPOS"):
        text += f", only the {_places(places)} of each {rule.frequency.unit}"
    if rule.count:
        text += f", {words.counted(rule.count, 'time')} from {words.day_date(rule.start.wall)}"
    if rule.until:
        text += f", until {words.day_date(rule.until.wall)}"
    if rule.excluded:
        text += f", with {words.counted(len(rule.excluded), 'exception')}"
    return words.sentence_case(text)


def _places(places: tuple[int, ...]) -> str:
    return words.listed(map(words.place, sorted(places, key=words.from_the_end_last)))


def _days(wanted: DayFilter) -> str:
    weekly = [weekday for place, weekday in wanted.weekdays if not place]
    weekdays = [words.weekdays(weekly)] if weekly else []
    weekdays += words.placed_weekdays(pair for pair in wanted.weekdays if pair[0])
    parts = [f"the {words.month_days(wanted.month_days)}"] if wanted.month_days else []
    if wanted.year_days:
        parts.append(f"the {_places(wanted.year_days)} day of the year")
    if weekdays:
        parts.append(words.listed(weekdays))
    return " if it is ".join(parts)


def _times(rule: Rule) -> str:
    return f" {words.at_times(map(time_of, times_in_period(rule)))}"


def _limits(rule: Rule) -> str:
    parts = (("BYHOUR", "in hour"), ("BYMINUTE", "at minute"), ("BYSECOND", "at second"))
    return "".join(
        f", {lead} {words.numbers(rule.by[name])}" for name, lead in parts if name in rule.by
    )
