"""Reading what a request asks for, without trusting it."""

from datetime import datetime
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone

from scheduling.actions import Actor
from scheduling.models import User
from scheduling.recurrence.clock import clock_of
from scheduling.recurrence.reading import read_instant
from scheduling.recurrence.units import moment_of

M = TypeVar("M", bound=Model)


def actor(request: HttpRequest) -> Actor:
    """One for each request, so that its rights are read once."""
    found: Actor | None = vars(request).get("_actor")
    if found is None:
        assert isinstance(request.user, User)
        found = vars(request)["_actor"] = Actor(request.user, via="page")
    return found


def number(text: Any) -> int | None:
    """None for anything but a whole number that a database can hold."""
    is_number = isinstance(text, str) and text.isascii() and text.isdigit() and len(text) < 19
    return int(text) if is_number else None


def chosen(rows: QuerySet[M], text: Any) -> M:
    """The row whose id a parameter gives."""
    if (pk := number(text)) is None:
        raise Http404
    return get_object_or_404(rows, pk=pk)


def instant(text: Any) -> datetime:
    """The time, with its offset, that a parameter gives."""
    try:
        return read_instant(text)
    except ValueError:
        raise Http404 from None


def instant_at(wall: datetime) -> datetime:
    """A time typed in the viewer's zone. Clock changes are read as a schedule reads them."""
    return moment_of(clock_of(timezone.get_current_timezone_name()).fixed(wall))
