from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from console.api import shapes
from console.api.gate import Noun
from console.api.paging import Page, Paging, page_of
from console.pages.requests import actor
from console.today.troubles import current, described
from scheduling import models
from scheduling.actions import troubles

endpoint = Noun("Troubles")


class Trouble(shapes.InProject):
    kind: str
    operation_id: int | None
    job_id: int | None
    run_id: int | None
    reason: str | None
    count: int
    last_at: datetime
    acknowledged_by: str


@endpoint("GET /troubles", "home", Page[Trouble])
def list_troubles(request: HttpRequest, place: Paging) -> Any:
    """What is failing, late or silent now."""
    return page_of(Trouble, described(current(actor(request))), place)


@endpoint("POST /troubles/{pk}/acknowledge", "trouble-acknowledge failures-acknowledge")
def acknowledge_trouble(request: HttpRequest, pk: int) -> None:
    troubles.acknowledge(_one(request, pk), by=actor(request))


@endpoint("POST /troubles/{pk}/unacknowledge", "trouble-unacknowledge")
def unacknowledge_trouble(request: HttpRequest, pk: int) -> None:
    troubles.unacknowledge(_one(request, pk), by=actor(request))


def _one(request: HttpRequest, pk: int) -> Any:
    return models.Trouble.objects.filter(pk=get_object_or_404(current(actor(request)), pk=pk).pk)
