"""What `enable` and `disable` share."""

from typing import Any

from django.core.management.base import CommandParser

from console.management.targets import project_named
from scheduling.actions.references import find
from scheduling.management.base import RotaCommand
from scheduling.models import Definition

_PARTS = ("job", "operation", "schedule")


class ToggleCommand(RotaCommand):
    creates_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        part = parser.add_mutually_exclusive_group()
        for kind in _PARTS:
            part.add_argument(f"--{kind}", help=f"this {kind}, instead of the whole project")

    def target(self, options: dict[str, Any]) -> Definition:
        project = project_named(options["project"])
        for kind in _PARTS:
            if options[kind] is not None:
                part: Definition = find(getattr(project, f"{kind}s").all(), options[kind])
                return part
        return project
