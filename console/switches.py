"""The toggles of the things on a page, and of whatever stands above them."""

from collections.abc import Iterable
from typing import NamedTuple

from scheduling import clock
from scheduling.engine.pauses import own_pauses
from scheduling.models import Definition, Job, Pause


class Hold(NamedTuple):
    thing: Definition
    pause: Pause


class Switches:
    """One query, given that the things come with their project, operation and schedule."""

    def __init__(self, things: Iterable[Definition]) -> None:
        concerned = [each for thing in things for each in (*_parents(thing), thing)]
        self._pauses = own_pauses(concerned, clock.now())

    def own(self, thing: Definition) -> Pause | None:
        return self._pauses.get((thing.scope, thing.pk))

    def holding(self, thing: Definition) -> list[Hold]:
        """Widest first, so its own comes last."""
        return [Hold(t, pause) for t in (*_parents(thing), thing) if (pause := self.own(t))]


def _parents(thing: Definition) -> list[Definition]:
    if isinstance(thing, Job) and thing.plan:  # a change of schedule may wait to be deployed
        return list(filter(None, [thing.project, thing.operation, thing.plan.schedule]))
    names = ("project", "operation", "schedule")
    return [getattr(thing, name) for name in names if getattr(thing, f"{name}_id", None)]
