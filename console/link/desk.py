"""Carries out the link's calls, on a few threads that keep their database connections."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import Any, TypeVar

from django.conf import settings
from django.db import Error, connections
from pydantic import TypeAdapter, ValidationError

from scheduling import clock, wire
from scheduling.engine.patience import tune_for_engine
from scheduling.engine.remote import checks, sessions
from scheduling.engine.remote.callers import Caller, Refused, identify

T = TypeVar("T")
Scope = Mapping[str, Any]

_threads = ThreadPoolExecutor(4, "link")


async def serve(scope: Scope, work: Callable[[Caller], T]) -> T:
    """Raises `Refused`."""
    _require_privacy(scope)
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    token = headers.get("authorization", "").removeprefix("Bearer ")
    nonce = headers.get(wire.NONCE_HEADER, "")
    return await asyncio.get_running_loop().run_in_executor(_threads, _serve, token, nonce, work)


def _serve(token: str, nonce: str, work: Callable[[Caller], T]) -> T:
    connection = connections["default"]
    try:
        if connection.connection is None:
            tune_for_engine(connection)
        return work(identify(token, nonce))
    except Error as error:
        connection.close()  # so that the next call connects afresh
        sentence = f"The console cannot use its database ({type(error).__name__})."
        raise Refused(HTTPStatus.SERVICE_UNAVAILABLE, sentence) from error


def _require_privacy(scope: Scope) -> None:
    """A public address with https means that a proxy in front has ended TLS."""
    is_encrypted = scope["scheme"] in ("https", "wss") or settings.ROTA_URL.startswith("https:")
    if not is_encrypted and not wire.is_loopback((scope.get("client") or [""])[0]):
        sentence = "Plain HTTP works on loopback only. Put the console behind HTTPS."
        raise Refused(HTTPStatus.FORBIDDEN, sentence)


def _hello(caller: Caller, body: bytes) -> bytes:
    sessions.arrive(caller, _read(wire.HELLO, body, checks.check_hello), clock.now())
    return b""


def _reports(caller: Caller, body: bytes) -> bytes:
    sessions.deliver(caller, _read(wire.REPORTS, body, checks.check_reports))
    return b""


def _exchange(caller: Caller, body: bytes) -> bytes:
    message = _read(wire.EXCHANGE, body, checks.check_exchange)
    return wire.ORDERS.dump_json(sessions.trade(caller, message, clock.now()))


def _goodbye(caller: Caller, body: bytes) -> bytes:
    sessions.depart(caller)
    return b""


def _read(shape: TypeAdapter[T], body: bytes, check: Callable[[T], None]) -> T:
    try:
        message = shape.validate_json(body)
        check(message)
    except ValueError as error:
        cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
        sentence = f"The message cannot be read: {cause}. Are both sides of one version?"
        raise Refused(HTTPStatus.BAD_REQUEST, sentence) from None
    return message


VERBS = {"hello": _hello, "reports": _reports, "exchange": _exchange, "goodbye": _goodbye}
