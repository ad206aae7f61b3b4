"""The link of an agent that has a token and no database."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus

import httpx

from agents.links import Dismissed, TryAgain
from agents.links.address import Address
from agents.links.bell import Bell
from scheduling import wire
from scheduling.messages import Exchange, Hello, Orders, Report

# Below what common proxies take by default.
_USUAL_MESSAGE = 900_000
_TIMEOUT = httpx.Timeout(20, connect=5)


class HttpsLink:
    def __init__(self, address: Address, token: str) -> None:
        self._address = address
        self._bell: Bell | None = None
        self._headers = {"authorization": f"Bearer {token}", wire.NONCE_HEADER: secrets.token_hex()}
        self._client = httpx.Client(
            headers=self._headers | {"content-type": "application/json"},
            verify=address.tls or False,  # without TLS there is nothing to verify
            trust_env=not address.is_local,  # a proxy would take plain HTTP off this machine
            timeout=_TIMEOUT,
        )

    def greet(self, hello: Hello, stored: list[Report], on_work: Callable[[], None]) -> None:
        self._deliver(stored)  # first, since the greeting loses what is still open
        self._post("hello", wire.HELLO.dump_json(hello))
        self._bell = Bell(self._address, self._headers, on_work)

    def exchange(self, message: Exchange) -> Orders:
        body = wire.EXCHANGE.dump_json(message, exclude_defaults=True)
        if len(body) > _USUAL_MESSAGE:
            self._deliver(message.reports)
            # One listing may nearly fill a message. The others come again until answered.
            rest = replace(message, reports=[], listings=message.listings[:1])
            body = wire.EXCHANGE.dump_json(rest)
        return wire.ORDERS.validate_json(self._post("exchange", body))

    def close(self) -> None:
        bell, self._bell = self._bell, None
        if bell:
            bell.close()
            with suppress(TryAgain, Dismissed):
                self._post("goodbye", b"", timeout=httpx.Timeout(2))
        self._client.close()

    def _deliver(self, reports: list[Report]) -> None:
        for body in _in_parts(reports):
            self._post("reports", body)

    def _post(self, verb: str, body: bytes, timeout: httpx.Timeout = _TIMEOUT) -> bytes:
        try:
            answer = self._client.post(self._address.base + verb, content=body, timeout=timeout)
        except httpx.HTTPError as error:
            raise TryAgain(f"{type(error).__name__}: {error}") from None
        if answer.status_code == HTTPStatus.OK:
            return answer.content
        # A proxy's own error page is no reason to give up running work.
        if wire.REFUSAL_HEADER not in answer.headers:
            raise TryAgain(f"The answer was {answer.status_code} {answer.reason_phrase}.")
        is_final = answer.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.GONE)
        raise (Dismissed if is_final else TryAgain)(answer.text)


def _in_parts(reports: list[Report]) -> Iterator[bytes]:
    """An attempt's end goes with the last of its output, since nothing is taken after it."""
    if not reports:
        return
    body, first = wire.REPORTS.dump_json(reports, exclude_defaults=True), reports[0]
    if len(body) <= _USUAL_MESSAGE or (len(reports) == 1 and len(first.chunks) <= 1):
        yield body
    elif half := len(reports) // 2:
        yield from _in_parts(reports[:half])
        yield from _in_parts(reports[half:])
    else:
        half = len(first.chunks) // 2
        early = Report(first.attempt_id, first.started_at, steps=first.steps)
        yield from _in_parts([replace(early, chunks=first.chunks[:half])])
        yield from _in_parts([replace(first, chunks=first.chunks[half:])])
