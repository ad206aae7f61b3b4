"""Puts the nouns together under one address."""

from collections.abc import Callable
from functools import cache, wraps
from http import HTTPStatus
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import URLPattern, path, re_path, register_converter
from django.urls.converters import IntConverter
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from ninja import NinjaAPI
from ninja.operation import Operation

from console.api import (
    agents,
    alerts,
    calendars,
    commands,
    deployments,
    environments,
    feeds,
    files,
    forecast,
    jobs,
    operations,
    organisation,
    pauses,
    people,
    projects,
    queues,
    runs,
    schedules,
    starting,
    tasks,
    timeline,
    triggers,
    troubles,
    values,
    why,
)
from console.api.bodies import BodyParser, refusal
from console.api.errors import Failure, answer_to, failure

View = Callable[..., HttpResponse]

PREFIX = "api/v1/"
_NOUNS = (
    files,
    projects,
    operations,
    schedules,
    calendars,
    jobs,
    why,
    timeline,
    forecast,
    starting,
    runs,
    triggers,
    troubles,
    pauses,
    queues,
    values,
    environments,
    deployments,
    tasks,
    alerts,
    agents,
    people,
    organisation,
    feeds,
    commands,
)


class _Id(IntConverter):
    """No more than a database can hold."""

    regex = "[0-9]{1,18}"


class _Unchecked(Exception):
    """Carries what ninja refused to where the request is known."""


class _Api(NinjaAPI):
    def validation_error_from_error_contexts(self, error_contexts: Any) -> Any:
        return _Unchecked(error_contexts)

    def on_exception(self, request: HttpRequest, exc: Any) -> HttpResponse:
        try:
            raise refusal(exc.args[0], request) if isinstance(exc, _Unchecked) else exc
        except Exception as error:
            return answer_to(request, error)

    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__


register_converter(_Id, "id")
api = _Api(title="Rota", version="1", openapi_url=None, parser=BodyParser(), urls_namespace="api")
for noun in _NOUNS:
    api.add_router("", noun.endpoint.router)


@cache
def description() -> dict[str, Any]:
    """The OpenAPI document."""
    document = api.get_openapi_schema(path_prefix=PREFIX)
    shape = Failure.model_json_schema(ref_template="#/components/schemas/{model}")
    document["components"]["schemas"] |= {**shape.pop("$defs"), Failure.__name__: shape}
    return document


def patterns() -> list[URLPattern]:
    """What lies under `api/`."""
    own = [each for each in api.urls[0] if isinstance(each, URLPattern) and str(each.pattern)]
    described = require_safe(lambda _: JsonResponse(description()))
    return [
        *(path(f"v1/{each.pattern}", _guarded(each.callback)) for each in own),
        path("v1/openapi.json", _guarded(described)),
        re_path("", _guarded(lambda _: failure(404, "There is no such address."))),
    ]


def _guarded(view: View) -> View:
    """A session counts for nothing here, so there is no form to forge."""

    @csrf_exempt
    @login_not_required
    @wraps(view)
    def guard(request: HttpRequest, **route: Any) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return failure(400, "An address cannot hold a NUL character.")
        response = view(request, **route)
        if response.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
            allowed = response["Allow"]
            response = failure(405, f"This address takes {allowed}.")
            response["Allow"] = allowed
        elif response.status_code == HTTPStatus.OK and "etag" in vars(request):
            response["ETag"] = vars(request)["etag"]
        return response

    return guard
