from typing import Any

from django.core.management.base import CommandParser

from console.management.releasing import ReleaseCommand
from scheduling.actions.references import References, find
from scheduling.actions.releases import Outcome, deploy
from scheduling.models import Environment, Project


class Command(ReleaseCommand):
    help = "Deploy a project's undeployed changes, or promote what another environment runs."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--operation",
            action="append",
            metavar="O",
            help="only this operation and its jobs; may be repeated",
        )
        parser.add_argument(
            "--from", dest="source", metavar="E2", help="the revisions that E2 runs, not the latest"
        )

    def release(self, project: Project, environment: Environment, how: dict[str, Any]) -> Outcome:
        names, source = how["operation"], how["source"]
        operations = References(project.operations.all(), names)
        return deploy(
            project,
            environment,
            by=self.by,
            source=None if source is None else find(Environment.objects.all(), source),
            operation_ids=names and [operations.get(name).pk for name in names],
            seen=how["expect"],
        )
