"""An authenticator app as a second factor, with recovery codes for when it is lost."""

import base64
import hashlib
import secrets
import textwrap

from scheduling import clock
from scheduling.actions.actor import Actor
from scheduling.actions.own_account import changing_account
from scheduling.models import RecoveryCode, SecondFactor, User
from scheduling.one_time_codes import period_of
from scheduling.sealing import seal, unseal
from scheduling.shapes import Invalid

RECOVERY_CODES = 10
WRONG_CODE = "That code is wrong, or has been used."


def has_second_factor(user: User) -> bool:
    return SecondFactor.objects.filter(user=user).exists()


def add_second_factor(user: User, key: str, code: str, *, by: Actor) -> list[str]:
    """`code` shows that the app has the key. Returns the recovery codes."""
    if (period := period_of(_plain(code), key, clock.now())) is None:
        raise Invalid.at(message=WRONG_CODE)
    with changing_account(user, "second factor on", by):
        columns = {"sealed_key": seal(key), "last_period": period}
        factor, is_new = SecondFactor.objects.get_or_create(user=user, defaults=columns)
        if not is_new:
            raise Invalid.at(message="This account has a second factor already.")
        return _issue_recovery_codes(factor)


def renew_recovery_codes(factor: SecondFactor, *, by: Actor) -> list[str]:
    with changing_account(factor.user, "new recovery codes", by):
        factor.recovery_codes.all().delete()
        return _issue_recovery_codes(factor)


def remove_second_factor(user: User, *, by: Actor) -> None:
    with changing_account(user, "second factor off", by):
        SecondFactor.objects.filter(user=user).delete()


def spend_code(user: User, code: str) -> bool:
    """Of the app, or a recovery code. Of two requests with one code, only one is told yes."""
    factors, code = SecondFactor.objects.filter(user=user), _plain(code)
    if (factor := factors.first()) is None:
        return False
    if (period := period_of(code, unseal(factor.sealed_key), clock.now())) is not None:
        return bool(factors.filter(last_period__lt=period).update(last_period=period))
    return bool(factor.recovery_codes.filter(digest=_digest(code)).delete()[0])


def _issue_recovery_codes(factor: SecondFactor) -> list[str]:
    # At 80 random bits each, a fast hash is enough.
    codes = [
        _plain(base64.b32encode(secrets.token_bytes(10)).decode()) for _ in range(RECOVERY_CODES)
    ]
    RecoveryCode.objects.bulk_create(RecoveryCode(factor=factor, digest=_digest(c)) for c in codes)
    return ["-".join(textwrap.wrap(code, 4)) for code in codes]


def _plain(code: str) -> str:
    return "".join(code.lower().replace("-", "").split())


def _digest(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()
