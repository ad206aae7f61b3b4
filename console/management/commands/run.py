from typing import Any

from django.core.management.base import CommandParser

from console.management.following import Follower, FollowingCommand
from scheduling.actions.references import find
from scheduling.actions.starting import run_operation
from scheduling.models import Environment
from scheduling.shapes import Invalid
from scheduling.specs.job import DEFAULT_ENVIRONMENT
from scheduling.specs.order import RUN_TYPES, RunOrder


class Command(FollowingCommand):
    help = "Run an operation now, even one that is switched off, and print the run's number."
    creates_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("target", metavar="PROJECT/OPERATION")
        parser.add_argument("--env", default=DEFAULT_ENVIRONMENT, help="the environment to run in")
        parser.add_argument("--profile", help="an override profile of the operation")
        parser.add_argument(
            "--set",
            action="append",
            dest="values",
            metavar="NAME=VALUE",
            help="a value for one of its settings; may be repeated",
        )
        parser.add_argument("--type", choices=RUN_TYPES, help="for an operation with a data window")
        parser.add_argument("--from", metavar="DATE", help="a partial reload's first day")
        parser.add_argument("--to", metavar="DATE", help="a partial reload's last day")
        parser.add_argument("--as-of", metavar="DATE", help="the business date (default: today)")
        parser.add_argument("--timezone", help="of those dates (default: the agent group's)")
        parser.add_argument(
            "--wait", action="store_true", help="print the output, and exit as the run did"
        )

    def handle(self, *, target: str, env: str, wait: bool, **options: Any) -> None:
        project, slash, operation = target.partition("/")
        if not slash:
            raise Invalid.at(message=f"Expected PROJECT/OPERATION, not “{target}”.")
        run = run_operation(
            find(self.caller.project(project).operations.all(), operation),
            by=self.by,
            environment=find(Environment.objects.all(), env),
            order=_order(options),
        )
        follower = Follower(run, self.stdout, self.stderr)
        if wait:
            self.follow(follower)
        else:
            self.stdout.write(str(run.pk))
            follower.mention_hindrance()

    def conclude(self, follower: Follower) -> None:
        follower.require_success()


def _order(options: dict[str, Any]) -> RunOrder:
    values = {}
    for pair in options["values"] or ():
        name, equals, value = pair.partition("=")
        if not equals:
            raise Invalid.at(message=f"Expected --set NAME=VALUE, not “{pair}”.")
        values[name] = value
    given = {key: options[key] for key in ("profile", "type", "from", "to", "as_of", "timezone")}
    return RunOrder.parse(given | {"values": values})
