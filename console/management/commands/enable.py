from typing import Any

from django.utils.text import capfirst

from console.management.toggling import ToggleCommand
from console.pause_targets import title_of
from console.switches import Switches
from scheduling.actions.toggles import switch_on
from scheduling.models import Definition


class Command(ToggleCommand):
    help = "End the pause of a project, of a part of one, or of something wider."

    def handle(self, **options: Any) -> None:
        target = self.target(options)
        switch_on(target, by=self.by)
        self.stdout.write(f"{capfirst(title_of(target))} is on.")
        if isinstance(target, Definition):
            for hold in Switches([target]).holding(target):
                self.stdout.write(f"It is still held: {hold.pause}.")
