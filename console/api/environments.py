from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from console.api import shapes
from console.api.definitions import shown
from console.api.gate import Noun
from console.api.paging import Page, Paging, page_of
from console.pages.requests import actor
from scheduling.actions import environments, members
from scheduling.models import Environment
from scheduling.specs.environment import EnvironmentSpec
from scheduling.specs.people import RestrictionsSpec

endpoint = Noun("Environments")
_ONE = "/environments/{pk}"


def environment_at(pk: int) -> Environment:
    return get_object_or_404(Environment.objects, pk=pk)


@endpoint("GET /environments", "environments", Page[shapes.Environment])
def list_environments(request: HttpRequest, place: Paging) -> Any:
    return page_of(shapes.Environment, Environment.objects.all(), place)


@endpoint("POST /environments 201", "environment-new", shapes.Environment)
def create_environment(request: HttpRequest, spec: EnvironmentSpec) -> Any:
    return shown(environments.save_environment(spec, by=actor(request)))


@endpoint(f"GET {_ONE}", "environment", shapes.Environment, etag="environment-edit")
def get_environment(request: HttpRequest, pk: int) -> Any:
    return shown(environment_at(pk))


@endpoint(f"PUT {_ONE}", "environment-edit", shapes.Environment)
def change_environment(request: HttpRequest, pk: int, spec: EnvironmentSpec) -> Any:
    row = environment_at(pk)
    return shown(environments.save_environment(spec, by=actor(request), environment=row))


@endpoint(f"DELETE {_ONE}", "environment-delete")
def delete_environment(request: HttpRequest, pk: int) -> None:
    environments.delete_environment(environment_at(pk), by=actor(request))


@endpoint(f"GET {_ONE}/access", "environment-access", RestrictionsSpec, etag="environment-access")
def get_restrictions(request: HttpRequest, pk: int) -> Any:
    return members.restrictions_of(environment_at(pk))


@endpoint(f"PUT {_ONE}/access", "environment-access")
def restrict_environment(request: HttpRequest, pk: int, spec: RestrictionsSpec) -> None:
    members.restrict(environment_at(pk), spec, by=actor(request))
