"""Remembers what is worked out from specs, for the length of one edit.

An edit can so do its computing before it takes the engine's lock. Under the lock it asks the same
questions, and only those whose inputs have changed meanwhile are worked out again.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

answers: ContextVar[dict[Hashable, Any] | None] = ContextVar("answers", default=None)


@contextmanager
def remembering() -> Iterator[None]:
    """Inside another, it adds to what that one remembers."""
    outer = answers.get()
    token = answers.set({} if outer is None else outer)
    try:
        yield
    finally:
        answers.reset(token)


def remembered(function: F) -> F:
    """For a pure function of one immutable object, known by its identity, and hashable arguments.

    Keyword arguments are no part of the question: the first ones given stand for all.
    """

    @wraps(function)
    def ask(subject: object, *arguments: Hashable, **first: object) -> object:
        if (known := answers.get()) is None:
            return function(subject, *arguments, **first)
        question = function, id(subject), arguments
        if (found := known.get(question)) is None:
            # The subject is kept alive, so that no other takes its id.
            found = known[question] = function(subject, *arguments, **first), subject
        return found[0]

    return cast(F, ask)
