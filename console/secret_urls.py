"""The addresses that hold a secret, as their holders are to use them."""

from django.conf import settings
from django.http import HttpRequest


def own_address(request: HttpRequest) -> str:
    return settings.ROTA_URL or request.build_absolute_uri("/").rstrip("/")


def trigger_url(request: HttpRequest, secret: str) -> str:
    return f"{own_address(request)}/api/v1/trigger/{secret}"


def feed_url(request: HttpRequest, secret: str) -> str:
    return f"{own_address(request)}/api/v1/feeds/{secret}.ics"
