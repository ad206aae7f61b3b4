"""A project's Members tab, and whom an environment admits."""

from dataclasses import replace

from django.contrib.auth.models import Group
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from console.forms import SpecForm
from console.pages import editing
from console.pages.acting import Question, action, confirm, go_to, toast
from console.pages.headings import page_of
from console.pages.requests import actor, chosen, number
from console.pages.sections import project_tabs
from console.templatetags.definitions import url_of
from scheduling.actions import members
from scheduling.actions.people import named_users
from scheduling.engine.trust import using_built_in_agent
from scheduling.models import Environment, Project, Role, Trust, User
from scheduling.shapes import Invalid
from scheduling.specs.people import RestrictionsSpec

_RESTRICTING = (
    "Those whom you name still need their role in each project. Whoever may not deploy here"
    " cannot delete what runs here, or change its calendars, either."
)


def index(request: HttpRequest, project_id: int) -> HttpResponse:
    project = get_object_or_404(Project.objects, pk=project_id)
    memberships = project.memberships.select_related("user", "group")
    context = page_of(project) | {
        "tabs": project_tabs(project),
        "topics": "definitions",
        "memberships": sorted(memberships, key=lambda each: (-each.role, each.name)),
        "roles": members.MEMBER_ROLES,
        "users": User.objects.filter(is_active=True)
        .exclude(memberships__project=project)
        .order_by("username"),
        "groups": Group.objects.exclude(memberships__project=project).order_by("name"),
        "uses_built_in": using_built_in_agent(Project.objects.filter(pk=project_id)).exists(),
        "trust": Trust.objects.filter(project=project).first(),
    }
    return render(request, "access/members.html", context)


@action
def set_role(request: HttpRequest, pk: int) -> HttpResponse:
    project, member = get_object_or_404(Project.objects, pk=pk), _member(request)
    if (given := number(request.POST.get("role"))) not in Role.values:
        raise Invalid.at(message="Choose a role first.")
    members.set_role(project, member, role := Role(given or 0), by=actor(request))
    return toast(request, f"“{member}” now has the role of {role.label.lower()}.")


@action
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    project, member = get_object_or_404(Project.objects, pk=pk), _member(request)
    text = "Unless they have a role in it some other way, they will no longer see the project."
    confirm(request, Question(f"Remove “{member}”?", text, "Remove", destructive=True))
    members.set_role(project, member, None, by=actor(request))
    done = f"Removed “{member}” from “{project}”."
    if replace(actor(request)).role_in(project) is None:
        return go_to(request, reverse("projects"), done)
    return toast(request, done)


@action
def trust(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.objects, pk=pk)
    if trusted := request.GET.get("to") == "on":
        title = f"Trust “{project}” with the built-in agent?"
        confirm(request, Question(title, members.TRUST_MEANS, "Trust project", destructive=True))
    members.set_trust(project, trusted, by=actor(request))
    return toast(request, f"“{project}” is {'now' if trusted else 'no longer'} trusted.")


def restrict(request: HttpRequest, pk: int) -> HttpResponse:
    environment = get_object_or_404(Environment.objects, pk=pk)

    def save(spec: RestrictionsSpec) -> Environment:
        members.restrict(environment, spec, by=actor(request))
        return environment

    people = {
        "*.users": editing.names(named_users()),
        "*.groups": editing.names(Group.objects.all()),
    }
    crumbs = [("Environments", reverse("environments")), (environment.name, url_of(environment))]
    return editing.edit(
        request,
        SpecForm(RestrictionsSpec, choices=people),
        initial=members.restrictions_of(environment).dump(),
        save=save,
        page=editing.changing(environment)
        | {"title": f"Restrict {environment}", "crumbs": crumbs, "caution": _RESTRICTING},
    )


def _member(request: HttpRequest) -> User | Group:
    """Named as in `user:7` or `group:3`."""
    kind, _, pk = (request.GET.get("member") or request.POST.get("member", "")).partition(":")
    if kind not in ("user", "group"):
        raise Http404
    return chosen(User.objects.all(), pk) if kind == "user" else chosen(Group.objects.all(), pk)
