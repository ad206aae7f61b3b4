from datetime import datetime
from typing import Any

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Schema

from console.api import shapes
from console.api.definitions import add_basics, shown
from console.api.gate import Noun
from console.forms.profile import NamedProfile
from console.pages.requests import actor
from console.tables.operations import OperationFilters
from scheduling.actions import marks, operations, profiles
from scheduling.actions.references import References
from scheduling.models import Environment, Operation
from scheduling.recurrence.fields import Instant
from scheduling.shapes import Name, Spec
from scheduling.specs import OperationSpec
from scheduling.specs.job import DEFAULT_ENVIRONMENT
from scheduling.specs.profile import Profile

endpoint = Noun("Operations")
add_basics(
    endpoint,
    Operation,
    OperationSpec,
    OperationFilters,
    save=operations.save_operation,
    delete=operations.delete_operation,
)
_PROFILE = "/operations/{pk}/profile"


class Mark(Schema):
    environment: str = shapes.at("environment.name")
    at: datetime
    set_by: str


class NewMark(Spec):
    environment: Name = DEFAULT_ENVIRONMENT
    at: Instant | None = Field(None, description="Null clears it, so the next run is historical.")


def operation_at(pk: int) -> Operation:
    return get_object_or_404(Operation.objects, pk=pk)


@endpoint("POST /operations/{pk}/copy 201", "operation-copy", shapes.Operation)
def copy_operation(request: HttpRequest, pk: int) -> Any:
    return shown(operations.copy_operation(operation_at(pk), by=actor(request)))


@endpoint(f"POST {_PROFILE} 201", "operation-profile-new operation-profile-copy", shapes.Operation)
def create_profile(request: HttpRequest, pk: int, spec: NamedProfile) -> Any:
    profiles.save_profile(operation_at(pk), spec.name, Profile.take(spec), by=actor(request))
    return shown(operation_at(pk))


@endpoint(f"PUT {_PROFILE}", "operation-profile operation-profile-toggle", shapes.Operation)
def change_profile(request: HttpRequest, pk: int, name: str, spec: NamedProfile) -> Any:
    """Jobs follow a new name. If-Match takes the operation's ETag."""
    profile, by = Profile.take(spec), actor(request)
    profiles.save_profile(_having(pk, name), spec.name, profile, by=by, replacing=name)
    return shown(operation_at(pk))


@endpoint(f"DELETE {_PROFILE}", "operation-profile-delete")
def delete_profile(request: HttpRequest, pk: int, name: str) -> None:
    profiles.delete_profile(_having(pk, name), name, by=actor(request))


@endpoint("GET /operations/{pk}/marks", "operation", list[Mark])
def list_marks(request: HttpRequest, pk: int) -> Any:
    return operation_at(pk).marks.select_related("environment").order_by("environment")


@endpoint("POST /operations/{pk}/marks", "operation-mark operation-mark-clear")
def set_mark(request: HttpRequest, pk: int, mark: NewMark) -> None:
    environment = References(Environment.objects.all()).get(mark.environment, "environment")
    marks.set_mark(operation_at(pk), environment, mark.at, by=actor(request))


def _having(pk: int, profile: str) -> Operation:
    if profile not in (operation := operation_at(pk)).spec.profiles:
        raise Http404
    return operation
