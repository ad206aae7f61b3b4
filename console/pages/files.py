"""A project's definitions as a file: downloading it, and uploading one after seeing its diff."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.http import content_disposition_header

from console.pages.acting import go_to
from console.pages.requests import actor
from console.templatetags.definitions import url_of
from scheduling.actions import Denied
from scheduling.actions.versions import Outdated
from scheduling.files.document import LARGEST_FILE, Document
from scheduling.files.project_file import ProjectFile, export
from scheduling.files.report import Report, carry_out
from scheduling.files.writing import as_yaml
from scheduling.models import Project
from scheduling.shapes import Invalid

_MOST_SHOWN = 200


def download(request: HttpRequest, project_id: int) -> HttpResponse:
    project = get_object_or_404(Project.objects, pk=project_id)
    saved_as = content_disposition_header(as_attachment=True, filename=f"{project.name}.yaml")
    headers = {"Content-Disposition": saved_as}
    return HttpResponse(as_yaml(export(project)), "application/yaml", headers=headers)


def upload(request: HttpRequest) -> HttpResponse:
    """The file stays in the browser's form, which sends it once to look and again to apply."""
    if request.method != "POST":
        page = {
            "title": "Apply a file",
            "description": "A project's definitions in YAML or JSON. You see the changes first.",
            "crumbs": [("Projects", reverse("projects"))],
        }
        return render(request, "files/upload.html", page)
    seen = request.POST.get("seen")
    facts: dict[str, Any]
    try:
        report = _carry_out(request, seen)
        if seen is not None:
            project = Project.objects.get(name=report.project)
            return go_to(request, url_of(project), report.summary)
        effects, shifts = report.effects[:_MOST_SHOWN], report.shifts[:_MOST_SHOWN]
        facts = {"report": report, "effects": effects, "shifts": shifts}
    except (Invalid, Denied, Outdated) as error:
        facts = {"refusals": str(error).splitlines()}
    return render(request, "files/review.html", facts)


def _carry_out(request: HttpRequest, seen: str | None) -> Report:
    if not isinstance(file := request.FILES.get("file"), UploadedFile):
        raise Invalid.at(message="Choose a file first.")
    document = Document.decode(file.name or "the file", file.read(LARGEST_FILE + 1))
    with document.locating():
        wanted, prune = ProjectFile.parse(document.data), "prune" in request.POST
        is_look = seen is None
        return carry_out(
            wanted, by=actor(request), prune=prune, dry_run=is_look, seen=seen, warns=is_look
        )
