"""The `ROTA_OIDC_*` variables."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    name: str = "single sign-on"
    domains: frozenset[str] = frozenset()


def chosen_provider() -> Provider | None:
    names = [f"ROTA_OIDC_{part}" for part in ("ISSUER", "CLIENT_ID", "CLIENT_SECRET")]
    issuer, client_id, secret = given = [os.environ.get(name, "") for name in names]
    if not any(given):
        return None
    if not all(given):
        raise ImproperlyConfigured(f"Single sign-on also needs {names[given.index('')]}.")
    parts = urlsplit(issuer)
    is_local = parts.hostname in ("localhost", "127.0.0.1", "::1")
    if not (parts.hostname and parts.scheme in (("https", "http") if is_local else ("https",))):
        raise ImproperlyConfigured("ROTA_OIDC_ISSUER must look like https://id.example.com.")
    name = os.environ.get("ROTA_OIDC_NAME") or Provider.name
    domains = os.environ.get("ROTA_OIDC_DOMAINS", "").lower().replace(",", " ").split()
    return Provider(issuer, client_id, secret, name, frozenset(domains))
