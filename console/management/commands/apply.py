from collections import Counter
from typing import Any

from django.core.management.base import CommandParser

from scheduling.actions import Actor
from scheduling.files.apply import Effect, apply
from scheduling.files.document import Document
from scheduling.files.project_file import ProjectFile
from scheduling.installation import open_installation
from scheduling.management.base import RotaCommand


class Command(RotaCommand):
    help = "Create or change a project from a YAML or JSON file, all or nothing."
    # It is opened once the file has been read, so that a bad one does not create it.
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="or - for standard input")
        parser.add_argument("--dry-run", action="store_true", help="only say what would change")
        parser.add_argument(
            "--prune", action="store_true", help="delete what the project has and the file lacks"
        )

    def handle(self, *, file: str, dry_run: bool, prune: bool, **_: Any) -> None:
        document = Document.open(file)
        with document.locating():
            wanted = ProjectFile.parse(document.data)
            open_installation(create=True)
            effects = apply(
                wanted, by=Actor.command_line(), prune=prune, dry_run=dry_run, warn=self._warn
            )
        counts = Counter(effect.action for effect in effects)
        total = ", ".join(f"{count:,} {action}" for action, count in counts.items()) or "no changes"
        ending = " This was a dry run: nothing was saved." if dry_run else ""
        lines = [*map(_line, effects), f"{wanted.project.name}: {total}.{ending}"]
        self.stdout.write("\n".join(lines))

    def _warn(self, text: str) -> None:
        self.stderr.write(f"rota: warning: {text}")


def _line(effect: Effect) -> str:
    keys = ", ".join(effect.changed_keys())
    return f"{effect.action} {effect.kind} {effect.name}" + (f" ({keys})" if keys else "")
