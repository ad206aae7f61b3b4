"""The one-time link that creates the first administrator."""

import hashlib
import secrets

from django.db import transaction

from scheduling.actions.actor import Denied
from scheduling.models import Organisation, User


def issue_setup_token() -> str | None:
    """A new token, which voids any earlier one. None once there is an administrator."""
    if _has_administrator():
        return None
    token = secrets.token_urlsafe(24)
    Organisation.objects.update(setup_token_hash=_hash(token))
    return token


def is_setup_token(token: str) -> bool:
    issued = Organisation.objects.filter(setup_token_hash=_hash(token))
    return issued.exists() and not _has_administrator()


def create_first_administrator(token: str, user: User) -> User:
    """Saves `user`, whose name and password have been checked and set, and spends the token."""
    with transaction.atomic():
        issued = Organisation.objects.filter(setup_token_hash=_hash(token))
        if _has_administrator() or not issued.update(setup_token_hash=""):
            raise Denied("This link has been used, or a newer one has been printed.")
        user.is_superuser = user.is_staff = True
        user.save()
    return user


def _has_administrator() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
