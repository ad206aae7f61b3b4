"""The toggles of the things on a page, and every other pause that holds them."""

from collections.abc import Iterable
from typing import NamedTuple

from scheduling import clock
from scheduling.engine.pauses import EVERYTHING, Pauses, target_of
from scheduling.models import Definition, Job, Pause


class Hold(NamedTuple):
    # Whose toggle it is. None for a window, and for a pause that is wider than a project.
    thing: Definition | None
    pause: Pause

    def __str__(self) -> str:
        return f"“{self.thing}”: {self.pause}" if self.thing else f"Paused: {self.pause}"


class Switches:
    """One query, given that the things come with their project, operation and schedule."""

    def __init__(self, things: Iterable[Definition]) -> None:
        things, now = list(things), clock.now()
        jobs = [thing.in_force for thing in things if isinstance(thing, Job)]
        concerned = [target_of(each) for thing in things for each in (*_parents(thing), thing)]
        self._pauses = Pauses(jobs, now, now, also=[EVERYTHING, *concerned])

    def own(self, thing: Definition) -> Pause | None:
        toggles = (p for p in self._pauses.on([target_of(thing)]) if p.kind == Pause.Kind.TOGGLE)
        return next((pause for pause in toggles if pause.scope == thing.scope), None)

    def holding(self, thing: Definition) -> list[Hold]:
        """Widest first, so its own comes last."""
        chain = {target_of(each): each for each in (*_parents(thing), thing)}
        if isinstance(thing, Job):
            pauses = self._pauses.of(thing.in_force)
        else:
            pauses = self._pauses.on([EVERYTHING, *chain])
        return [
            Hold(chain.get((p.scope, p.target_id)) if p.kind == Pause.Kind.TOGGLE else None, p)
            for p in pauses
        ]


def _parents(thing: Definition) -> list[Definition]:
    if isinstance(thing, Job) and thing.plan:  # a change of schedule may wait to be deployed
        return list(filter(None, [thing.project, thing.operation, thing.plan.schedule]))
    names = ("project", "operation", "schedule")
    return [getattr(thing, name) for name in names if getattr(thing, f"{name}_id", None)]
