from typing import Any

from console.management.toggling import ToggleCommand
from scheduling import clock
from scheduling.actions import Actor
from scheduling.actions.toggles import switch_on
from scheduling.engine.pauses import Pauses, own_pauses
from scheduling.models import Definition, Job, Pause
from scheduling.models.projects import ProjectPart


class Command(ToggleCommand):
    help = "Switch a project, operation, schedule or job on."

    def handle(self, **options: Any) -> None:
        target = self.target(options)
        switch_on(target, by=Actor.command_line())
        self.stdout.write(f"The {target.scope} “{target}” is on.")
        for pause in _pauses_above(target):
            self.stdout.write(f"It is still held: {pause}.")


def _pauses_above(target: Definition) -> list[Pause]:
    now = clock.now()
    if isinstance(target, Job):
        return Pauses([target.in_force], now, now).of(target.in_force)
    above = [target.project] if isinstance(target, ProjectPart) else []
    return list(own_pauses(above, now).values())
