from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from console.lists import Cell, DayFilter, Filters, Table
from console.tables.common import project_filter
from scheduling.audit import differences
from scheduling.models import AuditEntry

_MOST_FIELDS = 6
_PAGES = {"run": "run", "job": "job", "operation": "operation", "schedule": "schedule"}


def rows(entries: QuerySet[AuditEntry]) -> QuerySet[AuditEntry]:
    return entries.prefetch_related("project")


def url_of_target(entry: AuditEntry) -> str:
    route = _PAGES.get(entry.target_model)
    return reverse(route, args=[entry.target_id]) if route and entry.action != "deleted" else ""


class AuditTable(Table):
    default_sort = "-when"

    when = Cell(
        "When",
        "<a href=\"{{ 'audit-entry'|path_to:record.pk }}\">{{ record.at|moment }}</a>",
        sort="pk",
        css="due",
    )
    who = Cell("Who", '{% include "audit/who.html" with entry=record %}', css="told")
    what = Cell("What", '{% include "audit/what.html" with entry=record %}', css="told")
    project = Cell.linked("Project", "record.project", css="short wide")
    fields = Cell("Fields", '{% include "audit/summary.html" %}', css="told changes wide")

    def gather(self, records: Sequence[Any]) -> dict[str, Any]:
        found = {entry.pk: differences(entry) for entry in records}
        return {
            "differences": {pk: each[:_MOST_FIELDS] for pk, each in found.items()},
            "unlisted": {pk: len(each[_MOST_FIELDS:]) for pk, each in found.items()},
        }


class AuditFilters(Filters):
    searched = ("actor", "via", "action", "target_kind", "target_name", "before", "after")

    project = project_filter()
    since = DayFilter("at", label="From")
    until = DayFilter("at", label="To", last=True)
