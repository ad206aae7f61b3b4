"""Encrypts secrets and connection URLs under a key that the database does not hold."""

import base64
import os
from functools import cache

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from django.conf import settings

# How all sealed text begins: Fernet's version, and the high bytes of its time.
PREFIX = "gAAAAA"


class Unreadable(Exception):
    """It was sealed under another key, or has been altered."""


def seal(text: str) -> str:
    return _cipher(settings.SECRET_KEY).encrypt(text.encode()).decode()


def unseal(sealed: str) -> str:
    try:
        return _cipher(settings.SECRET_KEY).decrypt(sealed.encode()).decode()
    except InvalidToken:
        raise Unreadable from None


def reseal(sealed: str, new_key: str) -> str:
    return _cipher(new_key).encrypt(unseal(sealed).encode()).decode()


@cache
def _cipher(secret_key: str) -> Fernet:
    derivation = HKDF(SHA256(), length=32, salt=None, info=b"rota stored values")
    return Fernet(base64.urlsafe_b64encode(derivation.derive(os.fsencode(secret_key))))
