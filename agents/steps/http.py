import json
from collections.abc import Callable, Mapping
from html import escape
from urllib.parse import quote, quote_plus

from agents.steps.in_worker import call_built_in
from agents.turn import Outcome, Turn
from scheduling.specs.placeholders import PLACEHOLDER, fill
from scheduling.specs.steps import HttpStep

_ESCAPES: dict[str, Callable[[str], str]] = {
    "json": lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    "x-www-form-urlencoded": quote_plus,
    "xml": escape,
    "html": escape,
}


async def run(step: HttpStep, turn: Turn) -> Outcome:
    values, grants = turn.brief.texts(step), turn.brief.grants
    headers = {name: fill(text, values).strip() for name, text in step.headers.items()}
    for name, text in headers.items():
        if not text.replace("\t", "").isprintable():
            raise ValueError(f"The header {name} would hold a line break or a control character.")
    content_type = next((text for n, text in headers.items() if n.lower() == "content-type"), "")
    if not content_type and step.body.lstrip().startswith(("{", "[")):
        content_type = headers["Content-Type"] = "application/json"
    kind = content_type.partition(";")[0].strip().lower()
    suited = next((way for ending, way in _ESCAPES.items() if kind.endswith(ending)), str)
    # As written: once encoded for an address, a secret would no longer be masked.
    turn.say(step.summary())
    return await call_built_in(
        turn,
        "agents.clients.http:send",
        method=step.method,
        url=_address(step.url, values),
        headers=headers,
        body=fill(step.body, values, suited),
        expected=step.expected_status,
        follow_redirects=step.follow_redirects,
        trusted=grants.trusted,
        allowed_networks=grants.allowed_networks,
    )


def _address(template: str, values: Mapping[str, str]) -> str:
    """A placeholder at the very start is the address's base, and goes in as it is."""
    split = base.end() if (base := PLACEHOLDER.match(template)) else 0
    return fill(template[:split], values) + fill(template[split:], values, _as_one_part)


def _as_one_part(text: str) -> str:
    if text in (".", ".."):
        raise ValueError(f"The value “{text}” cannot stand in an address.")
    return quote(text, safe="")
