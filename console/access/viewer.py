"""Whose page is being drawn. Kept as Django keeps the time zone: cells and tags get no request."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.http import HttpRequest

from console.pages.requests import actor
from scheduling.actions import Actor

_request: ContextVar[HttpRequest] = ContextVar("request")


@contextmanager
def viewing(request: HttpRequest) -> Iterator[None]:
    token = _request.set(request)
    try:
        yield
    finally:
        _request.reset(token)


def viewer() -> Actor:
    return actor(_request.get())
