"""The data folder, ROTA_HOME."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.conf import settings

from scheduling.installation.errors import Unusable


def home() -> Path:
    return Path(settings.ROTA_HOME)


def prepare() -> None:
    with writing(f"the data folder {home()}", advice="Set ROTA_HOME to a folder of your own."):
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        # A folder that holds other things may be shared on purpose.
        if not any(home().iterdir()) and home().stat().st_uid == os.geteuid():
            home().chmod(0o700)
        if not os.access(home(), os.W_OK | os.X_OK):
            raise PermissionError(0, "Permission denied")


@contextmanager
def lock() -> Iterator[None]:
    """Excludes this machine's other processes from setting up or migrating."""
    path = home() / "setup.lock"
    create_private(path)
    with path.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def create_private(path: Path) -> None:
    """Creates an empty file that only its owner can read, unless there is one."""
    # Closing a descriptor of an open SQLite file would drop this process's locks on it.
    if not path.exists():
        with writing(str(path)):
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read. It gets its name once it is whole and on the disk."""
    with writing(str(path)):
        descriptor, draft = tempfile.mkstemp(".partial", f".{path.name}.", path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        directory = os.open(path.parent, os.O_RDONLY)
        os.fsync(directory)
        os.close(directory)


@contextmanager
def writing(what: str, advice: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unusable(f"Cannot write to {what}: {error.strerror}. {advice}".strip()) from None
