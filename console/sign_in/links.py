from django.conf import settings
from django.urls import reverse


def public_link(route: str, *args: str) -> str:
    """Never from the request's Host header, which its sender chooses."""
    return (settings.ROTA_URL or settings.ROTA_SERVED_URL) + reverse(route, args=args)
