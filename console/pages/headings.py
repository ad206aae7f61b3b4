"""Where a page stands among the others."""

from typing import Any

from django.urls import reverse

from console.switches import Switches
from console.templatetags.definitions import url_of
from scheduling.models import Definition
from scheduling.models.projects import ProjectPart

Crumbs = list[tuple[str, str]]

# For pages that show definitions together with their runs or next times.
DEFINITIONS_AND_RUNS = "definitions runs"


def crumbs_above(thing: Definition) -> Crumbs:
    if not isinstance(thing, ProjectPart):
        return [("Projects", reverse("projects"))]
    tab = f"{thing.scope.capitalize()}s", url_of(thing.project, f"{thing.scope}s")
    return [*crumbs_to(thing.project), tab]


def crumbs_to(thing: Definition) -> Crumbs:
    return [*crumbs_above(thing), (thing.name, url_of(thing))]


def page_of(thing: Definition, *also_switched: Definition) -> dict[str, Any]:
    """What `layout/definition.html` needs."""
    return {
        "thing": thing,
        "title": thing.name,
        "description": thing.description,
        "crumbs": crumbs_above(thing),
        "switches": Switches([thing, *also_switched]),
        "topics": DEFINITIONS_AND_RUNS,
    }
