from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from console.pages import errors
from scheduling.actions import Denied
from scheduling.recurrence import zone, zone_names

View = Callable[[HttpRequest], HttpResponse]


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        # htmx would follow a redirect, and put the sign-in form in the middle of the page.
        if getattr(request, "htmx", False):
            return HttpResponse(status=401)
        return super().handle_no_permission(request, view_func)


class DeniedIsForbidden(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return errors.forbidden(request, error) if isinstance(error, Denied) else None


def never_stored(view: View) -> View:
    """One address gives a page or its fragment, and Back must never find the fragment."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = view(request)
        add_never_cache_headers(response)
        return response

    return respond


def viewer_zone(view: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        name = unquote(request.COOKIES.get("rota_zone", ""))
        with timezone.override(zone(name if name in zone_names() else "UTC")):
            return view(request)

    return respond
