"""Keeps Python's own chores, building validators and collecting garbage, from making runs late."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from scheduling.shapes import Spec


def warm_up(*specs: type[Spec]) -> None:
    """For a long-lived process, as it starts."""
    for spec in specs:
        spec.model_rebuild()
    # What is loaded by now lives for ever, and a full collection would look through all of it.
    gc.freeze()
    gc.set_threshold(20_000)


@contextmanager
def no_collections() -> Iterator[None]:
    """For seconds of work under a lock, on objects that all stay alive until it ends."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
