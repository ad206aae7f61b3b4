from datetime import datetime
from typing import Any

from django.core.management.base import CommandParser
from django.db.models import QuerySet

from console.management.portable import Caller, PortableCommand
from scheduling.actions.references import find
from scheduling.files.writing import as_json
from scheduling.models import Job, Operation, Run, RunState
from scheduling.recurrence import zone
from scheduling.shapes import Invalid

LONGEST_LIST = 1_000_000
_NAMES = ("project", "operation", "job", "environment")
_FACTS = ("origin", "state", "reason_code", "reason", "due_at", "started_at", "finished_at")
_HEADINGS = ("RUN", "OPERATION", "JOB", "STATE", "DUE", "TOOK", "REASON")


class Command(PortableCommand):
    help = "List runs, newest first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--project")
        parser.add_argument("--operation")
        parser.add_argument("--job")
        parser.add_argument("--state", choices=RunState.values)
        parser.add_argument("--limit", type=int, default=50, metavar="N", help="default: 50")
        parser.add_argument("--json", action="store_true", help="print a JSON list")

    def handle(self, *, limit: int, json: bool, **options: Any) -> None:
        if not 1 <= limit <= LONGEST_LIST:
            raise Invalid.at("limit", message=f"Give a number from 1 to {LONGEST_LIST:,}.")
        columns = ("id", *(f"{name}__name" for name in _NAMES), *_FACTS)
        rows = _chosen(self.caller, options).order_by("-id").values_list(*columns)[:limit]
        runs = [dict(zip(("id", *_NAMES, *_FACTS), row, strict=True)) for row in rows]
        self.stdout.write(as_json(runs) if json else _table(runs, self.caller.timezone))


def _chosen(caller: Caller, options: dict[str, Any]) -> QuerySet[Run]:
    runs, within = caller.by.visible(Run.objects.all()), {}
    if options["project"] is not None:
        within = {"project": caller.project(options["project"])}
    for link, model in (("operation", Operation), ("job", Job)):
        if (name := options[link]) is not None:
            # A deleted one's history stays, and several projects may use one name.
            candidates = caller.by.visible(model.with_deleted.filter(**within))
            find(candidates, name)
            runs = runs.filter(**{f"{link}__in": candidates.filter(name=name)})
    if options["state"]:
        runs = runs.in_state(options["state"])
    return runs.filter(**within)


def _table(runs: list[dict[str, Any]], timezone: str) -> str:
    if not runs:
        return "There are no runs to show."
    rows = [_HEADINGS, *(_cells(run, timezone) for run in runs)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _cells(run: dict[str, Any], timezone: str) -> tuple[str, ...]:
    due: datetime = run["due_at"].astimezone(zone(timezone))
    start, end = run["started_at"], run["finished_at"]
    return (
        str(run["id"]),
        f"{run['project']}/{run['operation']}",
        run["job"] or "-",
        run["state"],
        f"{due:%Y-%m-%d %H:%M:%S %Z}",
        f"{(end - start).total_seconds():.1f}s" if start and end else "-",
        " ".join(run["reason"].split()),
    )
