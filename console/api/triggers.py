from typing import Any

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Schema
from ninja.errors import HttpError

from console.api import shapes
from console.api.bodies import document_of, takes
from console.api.gate import Noun
from console.api.operations import operation_at
from console.api.paging import Page, Paging, page_of
from console.api.starting import Key, started
from console.pages.requests import actor
from console.pages.starting import Target
from console.secret_urls import trigger_url
from scheduling.actions import tokens
from scheduling.actions.starting import run_operation
from scheduling.models import Run, Token
from scheduling.specs.order import RunOrder
from scheduling.specs.tokens import TriggerUrlSpec

endpoint = Noun("Trigger URLs")
_URLS = "/operations/{pk}/trigger-urls"
_BODY = takes("application/json", schema={"type": "object", "properties": {"values": {}}})


class Issued(Schema):
    id: int
    url: str = Field(description="It cannot be had again.")


class Accepted(Schema):
    id: int = Field(description="The run's.")


@endpoint(f"GET {_URLS}", "operation", Page[shapes.Token])
def list_trigger_urls(request: HttpRequest, pk: int, place: Paging) -> Any:
    return page_of(shapes.Token, operation_at(pk).tokens.all(), place)


@endpoint(f"POST {_URLS} 201", "operation-trigger-url", Issued)
def create_trigger_url(request: HttpRequest, pk: int, spec: TriggerUrlSpec) -> Any:
    token, secret = tokens.create_trigger_url(operation_at(pk), spec, by=actor(request))
    return {"id": token.pk, "url": trigger_url(request, secret)}


@endpoint(f"DELETE {_URLS}/{{token_id}}", "operation-trigger-url-revoke")
def revoke_trigger_url(request: HttpRequest, pk: int, token_id: int) -> None:
    tokens.revoke_token(get_object_or_404(operation_at(pk).tokens, pk=token_id), by=actor(request))


@endpoint(
    "POST /trigger/{secret} 201",
    "",
    Accepted,
    requestBody=_BODY["requestBody"] | {"required": False},
)
def trigger(request: HttpRequest, secret: str, key: Key = "") -> Any:
    """Starts a run, unless a pause holds it. Of the body it reads `values` alone."""
    token = tokens.use_token(Token.Kind.TRIGGER, secret)
    if not (token and token.operation and token.environment):
        raise Http404
    operation, environment, by = token.operation, token.environment, tokens.actor_of(token)
    if operation.deleted_at or environment.deleted_at or by.role_in(operation) is None:
        raise Http404
    sent = document_of(request.body).data if request.body else None
    values = sent.get("values") if isinstance(sent, dict) else None
    order = RunOrder.parse({"values": values, "profile": token.profile or None})

    def start() -> Run:
        if pauses := Target(operation, environment).pauses:
            raise HttpError(409, f"Nothing was started. {pauses[0]}.")
        return run_operation(operation, by=by, environment=environment, order=order)

    return started(request, token, key, start)
