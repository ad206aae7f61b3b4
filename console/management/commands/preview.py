from datetime import UTC, datetime
from typing import Any

from django.core.management.base import CommandParser

from scheduling.files.document import Document
from scheduling.files.writing import as_json
from scheduling.management.base import RotaCommand
from scheduling.recurrence import Preview, preview, zone
from scheduling.shapes import Invalid, Problem


class Command(RotaCommand):
    help = "Show the next times of a schedule, or of each in a list. Needs no database."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="YAML or JSON, or - for standard input")
        parser.add_argument("--json", action="store_true", help="print a JSON list")

    def handle(self, *, file: str, json: bool, **_: Any) -> None:
        document, now = Document.open(file), datetime.now(UTC)
        is_list = isinstance(document.data, list)
        results = [_attempt(each, now) for each in (document.data if is_list else [document.data])]
        if json:
            self.stdout.write(as_json([_plain(result) for result in results]))
        elif shown := [_words(result) for result in results if isinstance(result, Preview)]:
            self.stdout.write("\n\n".join(shown))
        problems = [
            Problem((index, *problem.path) if is_list else problem.path, problem.message)
            for index, result in enumerate(results)
            if isinstance(result, Invalid)
            for problem in result.problems
        ]
        if problems:
            with document.locating():
                raise Invalid(*problems)


def _attempt(entry: object, now: datetime) -> Preview | Invalid:
    try:
        return preview(entry, now)
    except Invalid as error:
        return error


def _plain(result: Preview | Invalid) -> dict[str, Any]:
    if isinstance(result, Invalid):
        return {"error": str(result)}
    return {"times": [time.isoformat() for time in _local_times(result)]}


def _words(result: Preview) -> str:
    timing = result.timing
    lines = [f"{time:%a %Y-%m-%d %H:%M:%S %Z}" for time in _local_times(result)]
    if not timing.foreseeable:
        lines.append("Some of its times cannot be known ahead.")
    elif result.exhausted:
        lines.append("No more times follow.")
    return "\n  ".join([f"{timing.describe()} ({timing.timezone})", *lines])


def _local_times(result: Preview) -> list[datetime]:
    return [each.at.astimezone(zone(result.timing.timezone)) for each in result.occurrences]
