"""A fleet's Celery broker, as far as Rota uses it."""

import ssl
from collections.abc import Mapping
from importlib.util import find_spec
from urllib.parse import unquote, urlsplit

from scheduling import wire

NEEDS_EXTRA = "Celery is not installed here. Install rota[celery]."
_SECONDS = 3


class BrokerError(Exception):
    pass


def is_installed() -> bool:
    return find_spec("celery") is not None


def publish(url: str, queue: str, tokens: Mapping[int, str]) -> None:
    """A message for each attempt, by id. With none, it only shows that the broker answers."""
    if not is_installed():
        raise BrokerError(NEEDS_EXTRA)
    from celery import Celery

    timeouts = ("socket_timeout", "socket_connect_timeout", "read_timeout", "write_timeout")
    options = dict.fromkeys(timeouts, _SECONDS) | {"max_retries": 0, "confirm_publish": True}
    try:
        with (
            Celery("rota", set_as_current=False) as app,
            app.connection_for_write(
                url, connect_timeout=_SECONDS, transport_options=options, ssl=_tls(url)
            ) as connection,
        ):
            connection.connect()
            producer = app.amqp.Producer(connection, auto_declare=False)
            for attempt_id, token in tokens.items():
                app.send_task(
                    wire.TASK,
                    (attempt_id, token),
                    queue=queue,
                    producer=producer,
                    argsrepr=f"({attempt_id},)",  # what workers and monitors log
                    ignore_result=True,
                    retry=False,
                )
    except Exception as error:  # each transport has its own
        raise BrokerError(_without_password(f"{type(error).__name__}: {error}", url)) from None


def _tls(url: str) -> dict[str, object] | None:
    """Unless told, kombu checks no certificate."""
    parts = urlsplit(url)
    if parts.scheme == "amqps":
        return {"cert_reqs": ssl.CERT_REQUIRED, "server_hostname": parts.hostname}
    if parts.scheme == "rediss" and "ssl_" not in parts.query:
        return {"ssl_cert_reqs": ssl.CERT_REQUIRED}
    return None


def _without_password(text: str, url: str) -> str:
    if password := urlsplit(url).password:
        return text.replace(password, "***").replace(unquote(password), "***")
    return text
