"""The link's requests, as a bare ASGI application."""

from http import HTTPStatus
from typing import Any

from console.link import desk
from scheduling import wire
from scheduling.engine.remote.callers import Refused

# More than this is read only from a caller whose token is good.
_FROM_ANYBODY = 2**16


async def answer(scope: desk.Scope, receive: Any, send: Any) -> None:
    headers = {"cache-control": "no-store", "content-type": "application/json"}
    try:
        verb = desk.VERBS.get(scope["path"].removeprefix(wire.PREFIX))
        if verb is None or scope["method"] != "POST":
            raise Refused(HTTPStatus.NOT_FOUND, "The agents' link has no such call.")
        asked = await _body(scope, receive)
        status, body = HTTPStatus.OK, await desk.serve(scope, lambda caller: verb(caller, asked))
    except Refused as refusal:
        status, body = refusal.status, refusal.sentence.encode()
        headers |= {"content-type": "text/plain; charset=utf-8", wire.REFUSAL_HEADER: "1"}
    headers["content-length"] = str(len(body))
    lines = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": status, "headers": lines})
    await send({"type": "http.response.body", "body": body})


async def _body(scope: desk.Scope, receive: Any) -> bytes:
    body, has_more = bytearray(), True
    while has_more:
        event, before = await receive(), len(body)
        if event["type"] == "http.disconnect":
            raise Refused(HTTPStatus.BAD_REQUEST, "The message was cut short.")
        body += event.get("body", b"")
        has_more = event.get("more_body", False)
        if before <= _FROM_ANYBODY < len(body):
            await desk.serve(scope, lambda _: None)
        if len(body) > wire.LARGEST_MESSAGE:
            sentence = f"A message may be at most {wire.LARGEST_MESSAGE // 2**20} MiB."
            raise Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, sentence)
    return bytes(body)
