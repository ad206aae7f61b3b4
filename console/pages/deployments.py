"""A project's Deployments tab. Each page shows a proposal, and posting to it carries that out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from console.lists import Empty, Listing
from console.pages import requests
from console.pages.headings import page_of
from console.pages.sections import project_tabs
from console.tables import environments
from scheduling.actions.releases import Outcome, deploy, roll_back
from scheduling.files.diffs import diffs
from scheduling.models import Environment, Project
from scheduling.releases import proposals
from scheduling.shapes import Invalid

_OPERATIONS_A_PAGE = 50
_RELEASES_A_PAGE = 10
_NOTHING_DEPLOYED = Empty(
    "rocket-launch", "Nothing is deployed here", "Only what is deployed in an environment runs."
)


@dataclass(frozen=True)
class Review:
    title: str
    verb: str
    text: str
    nothing: str
    by_operation: bool = True


def first(request: HttpRequest, project_id: int) -> HttpResponse:
    """Leads to the environment where there is most likely something to do."""
    project = get_object_or_404(Project.objects, pk=project_id)
    order = ("deploys_on_save", "pk")
    used = proposals.environments_used_by(project).filter(deploys_on_save=False).first()
    return redirect("deployments", project.pk, (used or Environment.objects.earliest(*order)).pk)


def show(request: HttpRequest, project_id: int, environment_id: int) -> HttpResponse:
    project, environment = _place(project_id, environment_id)
    review = Review(
        "Undeployed changes",
        "Deploy",
        "An operation is deployed together with its jobs.",
        f"{environment} runs all that is saved.",
    )
    listing = Listing(
        request,
        environments.deployed(project, environment),
        environments.DeployedTable,
        environments.DeployedFilters,
        _NOTHING_DEPLOYED,
    )
    return _review(
        request,
        review,
        proposals.undeployed(project, environment),
        lambda **how: deploy(project, environment, operation_ids=_chosen(request), **how),
        listing=listing,
    )


def promote(
    request: HttpRequest, project_id: int, environment_id: int, source_id: int
) -> HttpResponse:
    project, environment = _place(project_id, environment_id)
    source = get_object_or_404(Environment.objects.exclude(pk=environment_id), pk=source_id)
    review = Review(
        f"Promote from {source}",
        "Promote",
        f"Operations get the revisions that {source} runs. Their jobs here are deployed as saved.",
        f"{environment} already runs all that {source} does.",
    )
    act = partial(deploy, project, environment, source=source)
    proposal = proposals.undeployed(project, environment, source)
    return _review(
        request, review, proposal, lambda **how: act(operation_ids=_chosen(request), **how)
    )


def go_back(
    request: HttpRequest, project_id: int, environment_id: int, number: int
) -> HttpResponse:
    project, environment = _place(project_id, environment_id)
    release = proposals.releases_of(project, environment).filter(number=number).first()
    if release is None:
        raise Http404
    review = Review(
        f"Roll back to release {number}",
        "Roll back",
        "What is saved stays, as undeployed changes. What has been deleted does not come back.",
        "Rolling back to it would change nothing.",
        by_operation=False,
    )
    act = partial(roll_back, project, environment, number=number)
    return _review(request, review, proposals.return_to(release), act)


def _place(project_id: int, environment_id: int) -> tuple[Project, Environment]:
    project = get_object_or_404(Project.objects, pk=project_id)
    return project, get_object_or_404(Environment.objects, pk=environment_id)


def _chosen(request: HttpRequest) -> list[int] | None:
    if "all" in request.POST:
        return None
    if not (ids := [pk for pk in map(requests.number, request.POST.getlist("id")) if pk]):
        raise Invalid.at(message="Select the operations first.")
    return ids


def _review(
    request: HttpRequest,
    review: Review,
    proposal: proposals.Proposal,
    act: Callable[..., Outcome],
    listing: Listing | None = None,
) -> HttpResponse:
    project, environment = proposal.project, proposal.environment
    home, refusals = reverse("deployments", args=[project.pk, environment.pk]), []
    if request.method == "POST":
        try:
            release = act(by=requests.actor(request), seen=request.POST.get("seen", "")).release
        except Invalid as error:
            refusals = [problem.message for problem in error.problems]
        else:
            done = f"{release.summary}: {release}." if release else "There was nothing to change."
            messages.success(request, done)
            return redirect(home)
    page = Paginator(proposal.changes, _OPERATIONS_A_PAGE).get_page(request.GET.get("changes"))
    context = _frame(request, project, environment) | {
        "home": home,
        "review": review,
        "proposal": proposal,
        "changes": page,
        "diffs": diffs(project, list(page)),
        "refusals": refusals,
        "listing": listing,
    }
    return render(
        request, "environments/deployments.html", context, status=422 if refusals else 200
    )


def _frame(request: HttpRequest, project: Project, environment: Environment) -> dict[str, Any]:
    releases = proposals.releases_of(project, environment).defer("contents")
    return page_of(project) | {
        "topics": "definitions",
        "tabs": project_tabs(project) | {"Deployments": request.path},
        "environment": environment,
        "environments": Environment.objects.order_by("pk"),
        "releases": Paginator(releases, _RELEASES_A_PAGE).get_page(request.GET.get("releases")),
    }
