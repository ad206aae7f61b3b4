import json
from typing import Any

from django.core.management.base import CommandParser

from console.management.portable import PortableCommand
from console.pages.acting import counted
from scheduling.files.crontab.advice import WAYS
from scheduling.files.crontab.importing import Import, import_crontab
from scheduling.files.crontab.reader import read_crontab
from scheduling.files.document import read_text
from scheduling.shapes import Invalid
from scheduling.specs.crontab import CrontabSource


class Command(PortableCommand):
    help = "Create a paused job for each line of a crontab."
    # It is opened once the file has been read, so that a bad one does not create it.
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="or - for standard input")
        parser.add_argument("--project", required=True, metavar="P", help="created if need be")
        parser.add_argument("--system", action="store_true", help="the file has a user column")
        parser.add_argument("--agent", metavar="A", help="the agent on the file's machine")
        parser.add_argument("--group", dest="agent_group", metavar="G", help="or an agent group")
        parser.add_argument("--timezone", metavar="Z", help="that machine's zone")
        parser.add_argument("--user", metavar="U", help="the OS user whose crontab it is")
        parser.add_argument("--dry-run", action="store_true", help="only say what it would create")
        parser.add_argument("--json", dest="as_json", action="store_true", help="print JSON")

    def handle(self, *, file: str, dry_run: bool, as_json: bool, **options: Any) -> None:
        source = CrontabSource.parse({key: options[key] for key in CrontabSource.model_fields})
        crontab = read_crontab(read_text(*self.caller.read(file)), system=source.system)
        self.caller.open_database()
        outcome = import_crontab(crontab, source, by=self.by, dry_run=dry_run)
        self.stdout.write(
            json.dumps(outcome.plain(), indent=1, ensure_ascii=False)
            if as_json
            else _as_text(outcome, dry_run)
        )
        for text, lines in outcome.warnings.items():
            self.stderr.write(f"rota: warning: line {', '.join(map(str, lines))}: {text}")
        if outcome.problems and not (outcome.jobs or dry_run or as_json):
            raise Invalid.at(message="No line of the file could be taken.")


def _as_text(outcome: Import, dry_run: bool) -> str:
    said = {problem.line: f"left out. {problem.why}" for problem in outcome.problems}
    for job in outcome.jobs:
        verb = ("would create" if dry_run else "created") if job.is_new else "already imported as"
        who = f", as {job.user}" if job.user else ""
        said[job.entry.line] = f"{verb} “{job.name}”: {job.entry.expression} in {job.timezone}{who}"
    total = (
        f"{outcome.project}: {counted(outcome.created, 'new job')} for {outcome.place},"
        f" {len(outcome.jobs) - outcome.created:,} already there,"
        f" {counted(len(outcome.problems), 'line')} left out."
    )
    ending = " This was a dry run: nothing was saved." if dry_run else ""
    ways = ["", *WAYS, ""] if outcome.created else []
    return "\n".join([*(f"line {n}: {said[n]}" for n in sorted(said)), *ways, total + ending])
