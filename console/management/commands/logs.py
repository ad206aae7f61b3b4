from typing import Any

from django.core.management.base import CommandParser

from console.management.following import Follower, FollowingCommand, outcome_of


class Command(FollowingCommand):
    help = "Print a run's output."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("number", metavar="RUN", type=int)
        parser.add_argument(
            "-f", "--follow", action="store_true", help="keep printing until the run ends"
        )

    def handle(self, *, number: int, follow: bool, **_: Any) -> None:
        follower = Follower(self.caller.run(number), self.stdout, self.stderr)
        if follow:
            self.follow(follower)
        else:
            follower.print_new_output()
            self.conclude(follower)

    def conclude(self, follower: Follower) -> None:
        if follower.run.started_at is None:
            follower.note(outcome_of(follower.run))
