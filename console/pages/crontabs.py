from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from console.forms import SpecForm
from console.forms.places import groups_of, place_menus
from console.pages import editing
from console.pages.acting import counted
from console.pages.requests import actor, chosen
from console.templatetags.definitions import url_of
from scheduling.actions import Denied
from scheduling.files.crontab.advice import WAYS
from scheduling.files.crontab.importing import Import, import_crontab
from scheduling.files.crontab.reader import read_crontab
from scheduling.models import AgentGroup, Role
from scheduling.shapes import Invalid
from scheduling.specs.crontab import PastedCrontab

_PREVIEW = "crontabs/preview.html"


def paste(request: HttpRequest) -> HttpResponse:
    projects, groups = actor(request).projects(Role.EDITOR), AgentGroup.objects.all()
    if not actor(request).is_administrator:
        groups = groups_of(projects)
    form = SpecForm(
        PastedCrontab,
        choices=place_menus(groups),
        suggested={"project": list(editing.names(projects))},
        first=("text",),
    )
    if request.method != "POST":
        named = request.GET.get("project")
        form.fill({"project": chosen(projects, named).name if named else "cron"})
    elif "_show" in request.POST:
        return render(request, _PREVIEW, _foreseen(request, form.receive(request.POST).draft()))
    else:
        with form.receive(request.POST).showing_problems():
            outcome = _import(request, form.parse(), dry_run=False)
            if not outcome.jobs:
                raise Invalid.at("text", message="It has no job that can be taken.")
            messages.success(request, _summary(outcome))
            return redirect(url_of(outcome.project, "jobs"))
    context = {
        "title": "Import a crontab",
        "submit": "Create paused jobs",
        "crumbs": [("Jobs", reverse("jobs"))],
        "back": reverse("jobs"),
        "form": form,
        "preview_template": _PREVIEW,
        **_foreseen(request, form.draft()),
    }
    return editing.editor_page(request, context)


def _import(request: HttpRequest, pasted: PastedCrontab, *, dry_run: bool) -> Import:
    crontab = read_crontab(pasted.text, system=pasted.system)
    return import_crontab(crontab, pasted, by=actor(request), dry_run=dry_run)


def _foreseen(request: HttpRequest, draft: dict[str, Any]) -> dict[str, Any]:
    facts: dict[str, Any] = {"ways": WAYS}
    try:
        if draft.get("text"):
            facts["outcome"] = _import(request, PastedCrontab.parse(draft), dry_run=True)
    except Invalid as error:
        facts |= editing.obstacles(error)
    except Denied as error:
        facts["obstacles"] = [str(error)]
    return facts


def _summary(outcome: Import) -> str:
    lines = ", ".join(str(problem.line) for problem in outcome.problems[:20])
    left_out = f" Left out {counted(len(outcome.problems), 'line')}: {lines}." if lines else ""
    return f"Created {counted(outcome.created, 'paused job')}.{left_out}"
