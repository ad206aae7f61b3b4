from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from console.api import shapes
from console.api.gate import Noun
from console.api.paging import Page, Paging, filtered, filtering, one_of, page_of
from console.pages.requests import actor
from console.tables import queues as table
from scheduling.actions.queues import set_width
from scheduling.models import Queue
from scheduling.specs.queues import Width

endpoint = Noun("Queues")


@endpoint("GET /queues", "queues", Page[shapes.Queue], **filtering(table.QueueFilters))
def list_queues(request: HttpRequest, place: Paging) -> Any:
    rows = actor(request).visible(table.rows(actor(request)), shared=True)
    return page_of(shapes.Queue, filtered(request, rows, table.QueueFilters), place)


@endpoint("GET /queues/{pk}", "queue", shapes.Queue, etag="queue-edit")
def get_queue(request: HttpRequest, pk: int) -> Any:
    return one_of(shapes.Queue, table.rows(actor(request)), pk)


@endpoint("PUT /queues/{pk}", "queue-edit", shapes.Queue)
def change_queue(request: HttpRequest, pk: int, wish: Width) -> Any:
    set_width(get_object_or_404(Queue.objects.standing(), pk=pk), wish, by=actor(request))
    return get_queue(request, pk)
