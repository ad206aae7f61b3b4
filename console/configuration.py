"""Reads the `ROTA_*` environment variables that need more than a look-up."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

# A frozen or vanished client must not keep its locks.
_POSTGRES_OPTIONS = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 3,
    "keepalives_count": 3,
    "tcp_user_timeout": 20_000,
    "options": "-c idle_in_transaction_session_timeout=10s",
}
_SQLITE_OPTIONS = {
    "transaction_mode": "IMMEDIATE",
    "timeout": 30,
    # Without a size limit, the write-ahead file stays as large as it has ever been.
    "init_command": (
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864"
    ),
}


def database(home: Path) -> dict[str, Any]:
    url = os.environ.get("ROTA_DATABASE_URL", "")
    scheme = url.partition("://")[0]
    if not url or scheme == "sqlite":
        file = Path(environ.Env.db_url_config(url)["NAME"]) if url else home / "rota.sqlite3"
        if file.name == ":memory:":
            raise ImproperlyConfigured("ROTA_DATABASE_URL must name the SQLite file.")
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": str(file.absolute()),
            "OPTIONS": _SQLITE_OPTIONS,
        }
    if scheme not in ("postgres", "postgresql"):
        raise ImproperlyConfigured("ROTA_DATABASE_URL must start with postgresql:// or sqlite://.")
    try:
        config: dict[str, Any] = environ.Env.db_url_config(url)
    except ValueError as error:
        # The parser's own message may quote the password.
        raise ImproperlyConfigured("ROTA_DATABASE_URL is not a valid URL.") from error
    return config | {"OPTIONS": _POSTGRES_OPTIONS | config.get("OPTIONS", {})}


def public_url() -> str:
    url = os.environ.get("ROTA_URL", "").rstrip("/")
    parts = urlsplit(url)
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path):
        raise ImproperlyConfigured("ROTA_URL must look like https://rota.example.com.")
    return url


def heartbeat_url() -> str:
    url = os.environ.get("ROTA_HEARTBEAT_URL", "")
    if url and not url.startswith(("http://", "https://")):
        raise ImproperlyConfigured("ROTA_HEARTBEAT_URL must start with https:// or http://.")
    return url
