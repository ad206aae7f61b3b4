"""Where an agent's console is, and how it is trusted."""

import ssl
from functools import cache
from urllib.parse import urlsplit

from scheduling import wire


class Address:
    def __init__(self, url: str, ca_file: str | None = None) -> None:
        """Raises `ValueError`. With a `ca_file`, no other authority is trusted."""
        parts = urlsplit(url.rstrip("/"))
        has_more = parts.path or parts.query or parts.username is not None or parts.port == 0
        if parts.scheme not in ("http", "https") or not parts.hostname or has_more:
            raise ValueError("The console's URL must look like https://rota.example.com.")
        self.is_local = wire.is_loopback(parts.hostname)
        if parts.scheme == "http" and not self.is_local:
            raise ValueError(
                "Plain HTTP would show the token and the secrets to the network, so it works on "
                "loopback only. Give an https:// URL."
            )
        self.tls = _trusting(ca_file or None) if parts.scheme == "https" else None
        self.origin = f"{parts.scheme}://{parts.netloc}"
        self.base = self.origin + wire.PREFIX


@cache
def _trusting(ca_file: str | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise ValueError(f"Cannot read a certificate from {ca_file}: {error.strerror}") from None
