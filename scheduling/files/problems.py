from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self, TypeVar

from scheduling.shapes import Invalid, Problem, Spec

MOST_PROBLEMS = 50
S = TypeVar("S", bound=Spec)


class Problems:
    """Gathers the problems of many entries, and raises them together on leaving."""

    def __init__(self) -> None:
        self._found: list[Problem] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None and self._found:
            raise Invalid(*self._found)

    @contextmanager
    def under(self, *prefix: str | int) -> Iterator[None]:
        try:
            yield
        except Invalid as error:
            self._found += [Problem(prefix + p.path, p.message) for p in error.problems]
        if len(self._found) > MOST_PROBLEMS:
            rest = Problem((), f"Only the first {MOST_PROBLEMS} problems are shown.")
            raise Invalid(*self._found[:MOST_PROBLEMS], rest)


def mapping_of(data: object) -> dict[str, Any]:
    """Null is a mapping with nothing in it."""
    if not isinstance(data, dict | None):
        raise Invalid.at(message="Expected keys with values here.")
    return data or {}


def named_specs(kind: type[S], data: object) -> list[S]:
    """Of a mapping whose keys are the names."""
    specs = []
    with Problems() as problems:
        for name, body in mapping_of(data).items():
            with problems.under(name):
                specs.append(kind.parse(mapping_of(body) | {"name": name}))
    return specs
