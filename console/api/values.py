from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from console.api import shapes
from console.api.definitions import project_at, shown
from console.api.gate import Noun
from console.api.paging import Page, Paging, filtered, filtering, page_of
from console.pages.requests import actor
from console.tables.values import ValueFilters
from scheduling.actions import values
from scheduling.actions.connections import try_connection
from scheduling.models import ProjectValue, ValueKind
from scheduling.shapes import Spec
from scheduling.specs.stored_values import (
    SPECS,
    ConnectionSpec,
    SecretSpec,
    StoredValueSpec,
    VariableSpec,
)
from scheduling.specs.values import Value

endpoint = Noun("Variables, secrets and connections")
_IN = "/projects/{project_id}"


class NewValue(Spec):
    value: Value


@endpoint(
    f"GET {_IN}/values",
    "project-variables project-connections",
    Page[shapes.Value],
    **filtering(ValueFilters),
)
def list_values(request: HttpRequest, project_id: int, place: Paging) -> Any:
    rows = ProjectValue.objects.filter(project=project_at(project_id))
    return page_of(shapes.Value, filtered(request, rows, ValueFilters), place)


@endpoint(f"POST {_IN}/variables 201", "variable-new", shapes.Value)
def create_variable(request: HttpRequest, project_id: int, spec: VariableSpec) -> Any:
    return _create(request, project_id, spec)


@endpoint(f"POST {_IN}/secrets 201", "secret-new", shapes.Value)
def create_secret(request: HttpRequest, project_id: int, spec: SecretSpec) -> Any:
    return _create(request, project_id, spec)


@endpoint(f"POST {_IN}/connections 201", "connection-new", shapes.Value)
def create_connection(request: HttpRequest, project_id: int, spec: ConnectionSpec) -> Any:
    return _create(request, project_id, spec)


@endpoint("GET /values/{pk}", "value-edit", shapes.Value, etag="value-edit")
def get_value(request: HttpRequest, pk: int) -> Any:
    return get_object_or_404(ProjectValue, pk=pk)


@endpoint("PUT /values/{pk}", "value-edit", shapes.Value)
def change_value(request: HttpRequest, pk: int, new: NewValue) -> Any:
    row = get_object_or_404(ProjectValue, pk=pk)
    place = row.environment.name if row.environment else None
    spec = SPECS[row.kind].parse({"name": row.name, "environment": place, "value": new.value})
    return shown(values.save_value(row.project, spec, by=actor(request)))


@endpoint("DELETE /values/{pk}", "value-delete")
def delete_value(request: HttpRequest, pk: int) -> None:
    values.delete_value(get_object_or_404(ProjectValue, pk=pk), by=actor(request))


@endpoint("POST /values/{pk}/test", "connection-test", dict[str, str])
def try_stored_connection(request: HttpRequest, pk: int) -> Any:
    """Says which `database` answers."""
    row = get_object_or_404(ProjectValue, pk=pk, kind=ValueKind.CONNECTION)
    return {"database": try_connection(row, by=actor(request))}


def _create(request: HttpRequest, project_id: int, spec: StoredValueSpec) -> Any:
    return shown(values.save_value(project_at(project_id), spec, by=actor(request), replace=False))
