"""The codes of an authenticator app (RFC 6238), with the parameters that every app accepts."""

import base64
import hmac
import secrets
from datetime import datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.twofactor.totp import TOTP

_SECONDS = 30


def new_key() -> str:
    return base64.b32encode(secrets.token_bytes(20)).decode()


def link_for_apps(key: str, username: str) -> str:
    return _generator(key).get_provisioning_uri(username, "Rota")


def period_of(code: str, key: str, now: datetime) -> int | None:
    """The period in which it is the code: this one or, for a clock that is off, a neighbour."""
    present = int(now.timestamp()) // _SECONDS
    for period in (present + 1, present, present - 1):
        if hmac.compare_digest(_generator(key).generate(period * _SECONDS), code.encode()):
            return period
    return None


def _generator(key: str) -> "TOTP":
    from cryptography.hazmat.primitives.hashes import SHA1
    from cryptography.hazmat.primitives.twofactor.totp import TOTP

    return TOTP(base64.b32decode(key), 6, SHA1(), _SECONDS)
