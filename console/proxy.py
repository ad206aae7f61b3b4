from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def https_unless_told(view: View) -> View:
    """Behind a proxy that does not name the scheme, a redirect to https would never end."""

    def respond(request: HttpRequest) -> HttpResponse:
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return view(request)

    return respond
