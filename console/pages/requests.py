"""Reading what a request asks for, without trusting it."""

from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from scheduling.actions import Actor
from scheduling.models import User

M = TypeVar("M", bound=Model)


def actor(request: HttpRequest) -> Actor:
    assert isinstance(request.user, User)
    return Actor(request.user, via="page")


def number(text: Any) -> int | None:
    """None for anything but a whole number that a database can hold."""
    is_number = isinstance(text, str) and text.isascii() and text.isdigit() and len(text) < 19
    return int(text) if is_number else None


def chosen(rows: QuerySet[M], text: Any) -> M:
    """The row whose id a parameter gives."""
    if (pk := number(text)) is None:
        raise Http404
    return get_object_or_404(rows, pk=pk)
