from collections.abc import Callable
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from console.access.editors import EDITORS, FIELD
from console.access.rules import rule_for
from console.access.viewer import viewing
from console.pages import errors
from console.pages.requests import actor, number
from scheduling.actions.actor import Denied, Unseen
from scheduling.actions.versions import Version
from scheduling.recurrence import zone, zone_names

View = Callable[[HttpRequest], HttpResponse]


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        # htmx would follow a redirect, and put the sign-in form in the middle of the page.
        if getattr(request, "htmx", False):
            return HttpResponse(status=401)
        return super().handle_no_permission(request, view_func)


class AccessRules(MiddlewareMixin):
    """Holds each signed-in request to its route's rule, before the view sees it."""

    def process_view(
        self, request: HttpRequest, view: Any, _: Any, route: dict[str, Any]
    ) -> HttpResponse | None:
        if not getattr(view, "login_required", True):
            return None
        assert request.resolver_match
        name = request.resolver_match.view_name
        try:
            rule_for(name).enforce(actor(request), route, request.GET)
        except Denied as error:
            return self.process_exception(request, error)
        if name in EDITORS:
            _note_versions(request, EDITORS[name](route))
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Unseen):
            return errors.not_found(request, Http404())
        return errors.forbidden(request, error) if isinstance(error, Denied) else None


def _note_versions(request: HttpRequest, version: Version) -> None:
    current = seen = version.now()
    if (posted := number(request.POST.get(FIELD))) is not None:
        seen = replace(version, number=posted)
    vars(request).update(
        versions={"current": current.number, "seen": seen.number},
        _actor=replace(actor(request), expects=seen),
    )


def never_stored(view: View) -> View:
    """One address gives a page or its fragment, and Back must never find the fragment."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = view(request)
        add_never_cache_headers(response)
        return response

    return respond


class ViewerZone:
    """Times are written in the zone that the account has chosen, or else in the browser's."""

    def __init__(self, view: View) -> None:
        self._view = view

    def __call__(self, request: HttpRequest) -> HttpResponse:
        name = unquote(request.COOKIES.get("rota_zone", ""))
        with timezone.override(zone(name if name in zone_names() else "UTC")):
            return self._view(request)

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> None:
        # Open routes, such as the health checks, must answer without reading a session.
        if getattr(view, "login_required", True):
            name = getattr(request.user, "timezone", "")
            if name in zone_names():
                timezone.activate(zone(name))


def viewer_rights(view: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        with viewing(request):
            return view(request)

    return respond
