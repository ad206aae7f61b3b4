"""The secret key, which signs sessions and encrypts secrets."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from scheduling.installation import folder
from scheduling.installation.errors import Unusable
from scheduling.models import Organisation

VARIABLE = "ROTA_SECRET_KEY"
SHORTEST = 32


def key_file() -> Path:
    return folder.home() / "secret.key"


def stored_fingerprint() -> str:
    return Organisation.objects.values_list("key_fingerprint", flat=True).first() or ""


def store_fingerprint(fingerprint: str) -> None:
    Organisation.objects.update(key_fingerprint=fingerprint)


def existing() -> str:
    return os.environ.get(VARIABLE) or _read(key_file())


def generate() -> str:
    return secrets.token_urlsafe(48)


def source() -> str:
    return VARIABLE if os.environ.get(VARIABLE) else str(key_file())


def fingerprint_of(key: str) -> str:
    return hashlib.sha256(b"rota key fingerprint\0" + os.fsencode(key)).hexdigest()


def load(expected: str) -> str:
    """Puts the key in the settings and returns its fingerprint.

    A key is made only for a database that expects none: a new one could not read its secrets.
    """
    key = existing()
    if expected and fingerprint_of(key) != expected:
        key = _finish_switch(expected) or key
    advice = f"Set {VARIABLE} to the database's key, or put that key in {key_file()}."
    if not key and expected:
        raise Unusable(f"The database's secret key is missing. {advice}")
    if not key:
        _write(key_file(), key := generate())
    if not expected and len(key) < SHORTEST:
        raise Unusable(f"The secret key in {source()} must have at least {SHORTEST} characters.")
    if expected not in ("", fingerprint_of(key)):
        raise Unusable(f"The secret key in {source()} is not this database's. {advice}")
    settings.SECRET_KEY = key
    return fingerprint_of(key)


@contextmanager
def switching_to(key: str) -> Iterator[None]:
    """Around the transaction that makes it the database's key.

    Both keys are on the disk meanwhile, so whenever this is interrupted `load` finds the right one.
    """
    if os.environ.get(VARIABLE) or key == existing():
        yield
        return
    _write(_next_file(), key)
    yield
    _finish_switch(fingerprint_of(key))


def _next_file() -> Path:
    return folder.home() / "secret.key.next"


def _finish_switch(expected: str) -> str:
    if os.environ.get(VARIABLE):
        return ""
    if fingerprint_of(key := _read(_next_file())) != expected:
        return existing()  # another process may just have finished it
    if (old := existing()) not in ("", key):
        # Earlier backups need it.
        _write(folder.home() / f"secret.key.old-{fingerprint_of(old)[:8]}", old)
    _write(key_file(), key)
    _next_file().unlink(missing_ok=True)
    return key


def _read(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes()).strip()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise Unusable(f"Cannot read {file}: {error.strerror}.") from None


def _write(path: Path, key: str) -> None:
    with folder.replacing(path) as file:
        file.write(os.fsencode(f"{key}\n"))
