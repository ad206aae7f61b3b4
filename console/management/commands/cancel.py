from typing import Any

from django.core.management.base import CommandParser

from console.management.portable import PortableCommand
from scheduling.actions.runs import cancel


class Command(PortableCommand):
    help = "Cancel a waiting run, or stop a running one."
    creates_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("number", metavar="RUN", type=int)

    def handle(self, *, number: int, **_: Any) -> None:
        cancel(self.caller.run(number), by=self.by)
        run = self.caller.run(number)
        state = "being stopped" if run.is_live else run.get_state_display().lower()
        self.stdout.write(f"Run {number} is {state}.")
