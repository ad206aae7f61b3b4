"""The tokens of agents, and of attempts that are handed to a Celery fleet."""

import hashlib
import secrets

from django.utils.crypto import salted_hmac


def new_agent_token() -> str:
    return f"rota_agent_{secrets.token_urlsafe(32)}"


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def attempt_token(fleet_identity: str, attempt_id: int) -> str:
    """Derived from the key, so it is stored nowhere and any scheduler can send it again."""
    subject = f"{fleet_identity} {attempt_id}"
    return salted_hmac("rota attempt token", subject, algorithm="sha256").hexdigest()
