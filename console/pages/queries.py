"""The `sql` trigger in an editor: its menu of connections, its help and its Test button."""

from typing import Any

from console.forms import Choices
from console.pages.editing import Preview, obstacles
from console.pages.outlook import draft_terms
from console.zones import Zones
from scheduling import clock
from scheduling.actions import Actor
from scheduling.actions.connection_uses import connection_names
from scheduling.actions.connections import try_query
from scheduling.models import Project, Schedule
from scheduling.recurrence import Sql
from scheduling.shapes import Invalid, Spec

HELP: dict[type[Spec], str] = {Sql: "schedules/query_help.html"}


def menu(project: Project | None) -> dict[str, Choices]:
    return {"triggers.*.connection": {name: name for name in connection_names(project)}}


def trial(project: Project | None, saved: Schedule | None = None, *, by: Actor) -> Preview:
    def facts(draft: dict[str, Any]) -> dict[str, Any]:
        if project is None:
            return {"obstacles": ["A new project has no connections yet."]}
        try:
            timing = Zones().timing(draft_terms(draft, project, saved, clock.now()))
            return {"answer": try_query(project, timing, by=by), "zone": timing.timezone}
        except Invalid as error:
            return obstacles(error)

    return Preview("schedules/trial.html", facts)
