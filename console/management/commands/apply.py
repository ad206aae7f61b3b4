from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser

from console.access.rules import rule_for
from console.management.portable import PortableCommand
from scheduling.files.document import Document
from scheduling.files.project_file import ProjectFile
from scheduling.files.report import Report, carry_out
from scheduling.files.value_entries import reading_from


class Command(PortableCommand):
    help = "Create or change a project from a YAML or JSON file, all or nothing."
    # It is opened once the file has been read, so that a bad one does not create it.
    needs_database = False
    reads_environ = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="or - for standard input")
        parser.add_argument(
            "--dry-run", action="store_true", help="only show the diff, and the next times it moves"
        )
        parser.add_argument(
            "--prune", action="store_true", help="delete what the project has and the file lacks"
        )

    def handle(self, *, file: str, dry_run: bool, prune: bool, **_: Any) -> None:
        rule_for("project-upload").enforce(self.by, {}, {})
        document = Document.decode(*self.caller.read(file))
        with document.locating():
            with reading_from(self.caller.environ):
                wanted = ProjectFile.parse(document.data)
            self.caller.open_database()
            report = carry_out(wanted, by=self.by, prune=prune, dry_run=dry_run)
        for text in report.warnings:
            self.stderr.write(f"rota: warning: {text}")
        self.stdout.write("\n".join(_lines(report, dry_run)))


def _lines(report: Report, dry_run: bool) -> Iterator[str]:
    for effect in report.effects:
        keys = ", ".join(effect.changed_keys())
        yield f"{effect.action} {effect.kind} {effect.name}" + (f" ({keys})" if keys else "")
        if dry_run:
            yield from (f"  {sign} {text}" for sign, text in effect.lines)
    for shift in report.shifts:
        yield f"next times of {shift.job}"
        yield from (f"  {sign} {text}" for sign, text in shift.lines)
    yield report.summary + (" This was a dry run: nothing was saved." if dry_run else "")
