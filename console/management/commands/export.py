from typing import Any

from django.core.management.base import CommandParser

from console.management.portable import PortableCommand
from scheduling.files.project_file import export
from scheduling.files.writing import as_json, as_yaml


class Command(PortableCommand):
    help = "Print a project's definitions as the YAML that `apply` reads."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("--json", action="store_true", help="print JSON instead")

    def handle(self, *, project: str, json: bool, **_: Any) -> None:
        write = as_json if json else as_yaml
        self.stdout.write(write(export(self.caller.project(project))), ending="")
