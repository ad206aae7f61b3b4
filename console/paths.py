"""Addresses for the rows of a list, which needs hundreds: too many to `reverse` each."""

from functools import cache

from django.urls import reverse

_STAND_IN = str(10**18)


def path_to(route: str, pk: int, *, scope: str = "") -> str:
    """As `reverse`, for a route that takes an id, or a scope and an id."""
    before, after = _around_id(route, scope)
    return f"{before}{pk:d}{after}"


@cache
def _around_id(route: str, scope: str) -> list[str]:
    return reverse(route, args=[scope, _STAND_IN] if scope else [_STAND_IN]).split(_STAND_IN)
