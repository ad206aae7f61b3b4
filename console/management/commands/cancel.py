from typing import Any

from django.core.management.base import CommandParser

from console.management.targets import run_numbered
from scheduling.actions import Actor
from scheduling.actions.runs import cancel
from scheduling.management.base import RotaCommand


class Command(RotaCommand):
    help = "Cancel a waiting run, or stop a running one."
    creates_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("number", metavar="RUN", type=int)

    def handle(self, *, number: int, **_: Any) -> None:
        cancel(run_numbered(number), by=Actor.command_line())
        run = run_numbered(number)
        state = "being stopped" if run.is_live else run.get_state_display().lower()
        self.stdout.write(f"Run {number} is {state}.")
