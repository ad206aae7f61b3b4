"""Encrypts secrets and connection URLs under a key that the database does not hold."""

import base64
import os
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:  # it takes 6 MB, in each process, and many never unseal anything
    from cryptography.fernet import Fernet

# How all sealed text begins: Fernet's version, and the high bytes of its time.
PREFIX = "gAAAAA"


class Unreadable(Exception):
    """It was sealed under another key, or has been altered."""


def seal(text: str) -> str:
    return _cipher(settings.SECRET_KEY).encrypt(text.encode()).decode()


def unseal(sealed: str) -> str:
    from cryptography.fernet import InvalidToken

    try:
        return _cipher(settings.SECRET_KEY).decrypt(sealed.encode()).decode()
    except InvalidToken:
        raise Unreadable from None


def reseal(sealed: str, new_key: str) -> str:
    return _cipher(new_key).encrypt(unseal(sealed).encode()).decode()


@cache
def _cipher(secret_key: str) -> "Fernet":
    from cryptography.fernet import Fernet
    from cryptography.hazmat.primitives.hashes import SHA256
    from cryptography.hazmat.primitives.kdf.hkdf import HKDF

    derivation = HKDF(SHA256(), length=32, salt=None, info=b"rota stored values")
    return Fernet(base64.urlsafe_b64encode(derivation.derive(os.fsencode(secret_key))))
