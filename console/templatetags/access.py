"""For showing only the links and buttons that the viewer can use."""

from django import template
from django.db.models import Model
from django.urls import reverse

from console.access.rules import rule_for
from console.access.viewer import viewer
from scheduling.actions.actor import Place
from scheduling.actions.values import role_for
from scheduling.models import (
    Definition,
    Environment,
    Project,
    ProjectValue,
    Restriction,
    Role,
    Scope,
)

register = template.Library()


@register.filter
def allowed(route: str, place: Place = None) -> bool:
    """As in `{% if "run-cancel"|allowed:run %}`."""
    return rule_for(route).allows(viewer(), place or None)


@register.filter
def offers(thing: Definition, action: str) -> bool:
    """Whether `thing|url_of:action` is allowed."""
    return allowed(f"{thing.scope}-{action}", thing)


@register.filter
def may_change(value: ProjectValue) -> bool:
    by = viewer()
    barred = value.environment_id in by.barred_from(Restriction.Deed.VALUES)
    return not barred and by.may(role_for(value.kind), value) and by.may(Role.EDITOR, value)


@register.filter
def may_deploy(project: Project, environment: Environment) -> bool:
    by = viewer()
    barred = environment.pk in by.barred_from(Restriction.Deed.DEPLOY)
    return not barred and by.may(Role.EDITOR, project)


@register.filter
def own_tabs(thing: Model) -> dict[str, str]:
    name = str(thing._meta.model_name)
    route = {"group": "user-group", "agentgroup": "agent-group"}.get(name, name)
    why = {"Why?": "job-why"} if name == Scope.JOB else {}
    routes = {"Overview": route, **why, "Change history": f"{route}-changes"}
    return {label: reverse(each, args=[thing.pk]) for label, each in routes.items()}


@register.filter
def awaits_trust(project: Project) -> bool:
    """Whether that is all that keeps the viewer from editing it."""
    by = viewer()
    return (by.role_in(project) or 0) >= Role.EDITOR and not by.may(Role.EDITOR, project)
