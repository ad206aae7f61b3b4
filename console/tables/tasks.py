from django.db.models import QuerySet

from console.lists import Cell, Filters, Table
from console.tables.common import project_filter
from scheduling.models import Task


def rows(tasks: QuerySet[Task]) -> QuerySet[Task]:
    return tasks.select_related("taken_by").prefetch_related("users", "groups")


class TaskTable(Table):
    default_sort = "-latest"
    bulk_actions = {"Resolve": "tasks-resolve"}

    selection = Cell.selection()
    title = Cell("Task", '{% include "tasks/title.html" %}', sort="title", css="name long")
    reason = Cell.text("Reason", "record.reason", css="long wide muted")
    times = Cell("Times", "{{ record.count }}", sort="count", css="narrow wide")
    latest = Cell("Latest", "{{ record.last_at|moment }}", sort="last_at", css="wide")
    people = Cell("For", '{% include "tasks/people.html" with task=record %}', css="short wide")
    actions = Cell.actions("tasks/row_actions.html")


class ResolvedTable(TaskTable):
    default_sort = "-resolved"
    bulk_actions = {}

    selection = actions = latest = people = None  # type: ignore[assignment]
    resolved = Cell("Resolved", "{{ record.resolved_at|moment }}", sort="resolved_at", css="due")
    resolution = Cell.text("How", "record.resolution", css="short wide")


class TaskFilters(Filters):
    searched = ("title", "reason")

    project = project_filter()
