from typing import Any

from django.core.management.base import CommandParser

from console.management.releasing import ReleaseCommand
from scheduling.actions.releases import Outcome, roll_back
from scheduling.models import Environment, Project


class Command(ReleaseCommand):
    help = "Return an environment to an earlier release of a project."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--to", type=int, metavar="N", help="the release's number; by default the one before"
        )

    def release(self, project: Project, environment: Environment, how: dict[str, Any]) -> Outcome:
        return roll_back(project, environment, by=self.by, number=how["to"], seen=how["expect"])
