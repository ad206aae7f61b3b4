from typing import Any

from django.core.management.base import CommandParser

from console.management.following import Follower, outcome_of
from console.management.targets import run_numbered
from scheduling.management.base import RotaCommand


class Command(RotaCommand):
    help = "Print a run's output."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("number", metavar="RUN", type=int)
        parser.add_argument(
            "-f", "--follow", action="store_true", help="keep printing until the run ends"
        )

    def handle(self, *, number: int, follow: bool, **_: Any) -> None:
        run = run_numbered(number)
        follower = Follower(run, self.stdout, self.stderr)
        if follow:
            follower.follow()
        else:
            follower.print_new_output()
        if run.started_at is None:
            follower.note(outcome_of(run))
