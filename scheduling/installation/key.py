"""The secret key, which signs sessions and encrypts secrets."""

import hashlib
import os
import secrets
from pathlib import Path

from django.conf import settings

from scheduling.installation import folder
from scheduling.installation.errors import Unusable
from scheduling.models import Organisation

VARIABLE = "ROTA_SECRET_KEY"


def key_file() -> Path:
    return folder.home() / "secret.key"


def stored_fingerprint() -> str:
    return Organisation.objects.values_list("key_fingerprint", flat=True).first() or ""


def store_fingerprint(fingerprint: str) -> None:
    Organisation.objects.update(key_fingerprint=fingerprint)


def existing() -> str:
    return os.environ.get(VARIABLE) or _read()


def generate() -> str:
    return secrets.token_urlsafe(48)


def load(expected: str) -> str:
    """Puts the key in the settings and returns its fingerprint.

    A key is made only for a database that expects none: a new one could not read its secrets.
    """
    key = existing()
    advice = f"Set {VARIABLE} to the key it was created with, or put that key in {key_file()}."
    if not key and expected:
        raise Unusable(f"The database's secret key is missing. {advice}")
    key = key or _create()
    fingerprint = hashlib.sha256(b"rota key fingerprint\0" + os.fsencode(key)).hexdigest()
    if expected not in ("", fingerprint):
        source = VARIABLE if os.environ.get(VARIABLE) else key_file()
        raise Unusable(f"The secret key in {source} is not this database's. {advice}")
    settings.SECRET_KEY = key
    return fingerprint


def _read() -> str:
    try:
        return os.fsdecode(key_file().read_bytes()).strip()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise Unusable(f"Cannot read {key_file()}: {error.strerror}.") from None


def _create() -> str:
    key = generate()
    folder.create_private(key_file())
    with folder.writing(str(key_file())), key_file().open("w") as file:
        print(key, file=file, flush=True)
        os.fsync(file.fileno())
    return key
