import sys

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from scheduling import outage


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "If you reached Rota by a new address, set ROTA_URL to that address."
    return _page(400, "That request was not understood", advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(403, "You may not do that", str(exception) or "Ask an administrator for access.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _page(403, "That form has expired", "Go back, reload the page and send it again.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(404, "There is nothing here", "It may have been deleted, or the address is wrong.")


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(error := sys.exception(), OperationalError):  # Django calls it while handling
        return _page(503, "The database cannot be used", outage.describe(error))
    return _page(500, "Something went wrong", "The fault is Rota's, and is in the service's log.")


def _page(status: int, title: str, text: str) -> HttpResponse:
    # Without the request: the session and the database may be what is broken.
    html = render_to_string("error.html", {"status": status, "title": title, "text": text})
    return HttpResponse(html, status=status)
