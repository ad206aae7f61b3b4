"""A project's definitions as one file."""

from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import Field, Schema

from console.api.bodies import content_of, document_of, takes
from console.api.definitions import project_at
from console.api.gate import Noun
from console.pages.requests import actor
from scheduling.files.document import LARGEST_FILE
from scheduling.files.project_file import ProjectFile, export
from scheduling.files.report import Report, carry_out
from scheduling.files.schema import file_schema
from scheduling.files.writing import as_json, as_yaml

endpoint = Noun("Files")
_JSON, _YAML = "application/json", "application/yaml"


class Effect(Schema):
    action: str
    kind: str
    name: str
    diff: list[str] = Field(description="In a dry run.")


class Shift(Schema):
    job: str
    before: list[datetime]
    after: list[datetime]


class Applied(Schema):
    summary: str
    effects: list[Effect]
    next_times: list[Shift] = Field(description="In a dry run: from the first that differs.")
    warnings: list[str] = Field(description="In a dry run.")
    code: str = Field(description="Give a dry run's as `expect` to do exactly that.")


@endpoint(
    "POST /apply", "project-upload", Applied, **takes(_JSON, _YAML, schema={"type": "object"})
)
def apply_file(
    request: HttpRequest, dry_run: bool = False, prune: bool = False, expect: str | None = None
) -> HttpResponse:
    """Creates and changes what the file names, all or nothing. It cannot use `from_env`."""
    name = "body.json" if request.content_type == _JSON else "body.yaml"
    file = ProjectFile.parse(document_of(content_of(request, LARGEST_FILE), name).data)
    by = actor(request)
    report = carry_out(file, by=by, prune=prune, dry_run=dry_run, seen=expect, warns=dry_run)
    return JsonResponse(_told(report, dry_run))  # checking 30,000 effects would take a second


@endpoint(
    "GET /projects/{project_id}/file",
    "project-export",
    dict[str, Any],
    responses={200: {"content": {_YAML: {}}}},
)
def export_file(
    request: HttpRequest, project_id: int, format: Literal["json", "yaml"] = "json"
) -> HttpResponse:
    data = export(project_at(project_id))
    write, kind = (as_json, _JSON) if format == "json" else (as_yaml, _YAML)
    return HttpResponse(write(data), content_type=kind)


@endpoint("GET /file-schema.json", "", dict[str, Any])
def get_file_schema(request: HttpRequest) -> HttpResponse:
    """The JSON Schema of a project's file. It needs no token, so that editors can fetch it."""
    return JsonResponse(file_schema())


def _told(report: Report, dry_run: bool) -> dict[str, Any]:
    return {
        "summary": report.summary,
        "effects": [
            {
                "action": effect.action,
                "kind": effect.kind,
                "name": effect.name,
                "diff": list(map(" ".join, effect.lines)) if dry_run else [],
            }
            for effect in report.effects
        ],
        "next_times": [shift._asdict() for shift in report.shifts],
        "warnings": report.warnings,
        "code": report.code,
    }
