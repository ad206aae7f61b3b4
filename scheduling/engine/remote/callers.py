"""Who a token belongs to."""

import hmac
import re
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus

from scheduling import tokens
from scheduling.models import Agent, Attempt, Process

_FOR_ONE_ATTEMPT = re.compile(r"([0-9]{1,18})\.([0-9a-f]{64})")


@dataclass
class Refused(Exception):
    status: HTTPStatus
    sentence: str


@dataclass(frozen=True)
class Caller:
    agent_id: int
    session: str
    # When its heartbeat was last recorded. None unless it is the process that holds the token.
    seen_at: datetime | None
    # For a Celery worker: all that its token reaches.
    attempt_id: int | None = None


def identify(token: str, nonce: str) -> Caller:
    # Made from the token, so that no caller can choose another's session.
    session = tokens.hashed(f"{token} {nonce}")[:32]
    if ticket := _FOR_ONE_ATTEMPT.fullmatch(token):
        return _worker(int(ticket[1]), ticket[2], session)
    holders = Agent.objects.filter(token_hash=tokens.hashed(token))
    for pk, holder, seen_at in holders.values_list("pk", "process__token", "process__seen_at"):
        return Caller(pk, session, seen_at if holder == session else None)
    raise _unknown()


def _worker(attempt_id: int, token: str, session: str) -> Caller:
    handed_out = Attempt.objects.filter(
        pk=attempt_id, agent__kind=Agent.Kind.FLEET, agent__revoked_at=None
    )
    for pk, identity in handed_out.values_list("agent", "agent__identity"):
        if hmac.compare_digest(token, tokens.attempt_token(identity, attempt_id)):
            seen = Process.objects.filter(token=session).values_list("seen_at", flat=True)
            return Caller(pk, session, seen.first(), attempt_id)
    raise _unknown()


def _unknown() -> Refused:
    sentence = "The console does not know this token. It may have been revoked or replaced."
    return Refused(HTTPStatus.UNAUTHORIZED, sentence)
