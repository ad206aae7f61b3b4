from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.html import format_html

from scheduling.recurrence import zone
from scheduling.shapes import format_duration
from scheduling.specs.deadline import UNLIMITED

register = template.Library()

_NEAR_DAYS = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}
NOTHING = format_html('<span class="muted">{}</span>', "—")


@register.filter
def moment(instant: datetime | None) -> str:
    """A time in the viewer's zone, as short as it can be and still be exact."""
    if not instant:
        return NOTHING
    local = timezone.localtime(instant)
    return _time_element(local, _NEAR_DAYS.get((local.date() - timezone.localdate()).days))


@register.filter
def moment_in(instant: datetime, zone_name: str) -> str:
    """Always with its date, since "today" differs between zones."""
    return _time_element(instant.astimezone(zone(zone_name)), None)


@register.filter
def beside(instant: datetime | None, zone_name: str) -> str:
    """The time on a schedule's own clock, where that is not the viewer's."""
    if not (instant and zone_name):
        return ""
    there, here = instant.astimezone(zone(zone_name)), timezone.localtime(instant)
    if there.utcoffset() == here.utcoffset():
        return ""
    day = "" if there.date() == here.date() else f"{there:%a} "
    return format_html(
        '<small class="muted beside" title="On its schedule, in {}">({}{} {})</small>',
        zone_name,
        day,
        f"{there:%H:%M:%S}".removesuffix(":00"),
        there.tzname(),
    )


def _time_element(local: datetime, day: str | None) -> str:
    year = "" if local.year == timezone.now().year else f" {local.year}"
    return format_html(
        '<time datetime="{}" title="{}">{} {} <small class="muted">{}</small></time>',
        local.isoformat(timespec="seconds"),
        f"{local:%Y-%m-%d %H:%M:%S} {local.tzinfo}",
        day or f"{local:%a} {local.day} {local:%b}{year}",
        f"{local:%H:%M:%S}".removesuffix(":00"),
        local.tzname(),
    )


@register.filter
def span(duration: timedelta | None) -> str:
    if not isinstance(duration, timedelta):
        return NOTHING
    if duration == UNLIMITED:
        return "unlimited"
    seconds = max(duration.total_seconds(), 0)
    if seconds < 1:
        return f"{int(seconds * 1000)}ms"
    return f"{seconds:.1f}s" if seconds < 10 else format_duration(duration)


@register.filter
def elapsed(since: datetime) -> str:
    return format_html('<ticking-time at="{}" data-keep></ticking-time>', since.isoformat())


@register.filter
def countdown(until: datetime) -> str:
    return format_html('<ticking-time at="{}" until data-keep></ticking-time>', until.isoformat())
