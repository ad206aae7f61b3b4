"""What each editor edits. Its form carries the version that it showed, and saving checks that."""

from collections.abc import Callable, Mapping
from typing import Any

from django.contrib.auth.models import Group
from django.db.models import Model

from console.pause_targets import ROWS
from scheduling import models
from scheduling.actions.versions import Version
from scheduling.models.groups import BUILT_IN_GROUP

Route = Mapping[str, Any]
FIELD = "_version"


def _row(kind: type[Model]) -> Callable[[Route], Version]:
    return lambda route: Version.of(kind, route["pk"])


def _zones(_: Route) -> Version:
    group = models.AgentGroup.objects.get(name=BUILT_IN_GROUP)
    return Version((("organisation", models.Organisation.get().pk), ("agentgroup", group.pk)))


def _toggle(route: Route) -> Version:
    rows = ROWS.get(route["scope"])
    row = ("organisation", models.Organisation.get().pk)
    if rows is not None:
        row = rows.model._meta.model_name, route["pk"]
    return Version((row,), ("switched off", "switched on"))


EDITORS: dict[str, Callable[[Route], Version]] = {
    "agent-group-edit": _row(models.AgentGroup),
    "calendar-edit": _row(models.Calendar),
    "channel-edit": _row(models.Channel),
    "environment-edit": _row(models.Environment),
    "environment-access": _row(models.Environment),
    "fleet-edit": _row(models.Agent),
    "group-reserve": _row(models.AgentGroup),
    "job-edit": _row(models.Job),
    "operation-edit": _row(models.Operation),
    "operation-profile": _row(models.Operation),
    "pause-new": _toggle,
    "project-edit": _row(models.Project),
    "queue-edit": _row(models.Queue),
    "schedule-edit": _row(models.Schedule),
    "settings": _zones,
    "user-edit": _row(models.User),
    "user-group-edit": _row(Group),
    "value-edit": _row(models.ProjectValue),
}
