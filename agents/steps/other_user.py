"""What a command needs to run as another OS user, who cannot enter the agent's folder."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from agents.users import Account


@contextmanager
def values_file(account: Account) -> Iterator[tuple[str, int]]:
    """Its path and descriptor. Read by the descriptor: the user could put a link at the path."""
    descriptor, path = tempfile.mkstemp(prefix="rota-values-", dir="/tmp")  # TMPDIR may be private
    try:
        account.own(descriptor)
        yield path, descriptor
    finally:
        os.close(descriptor)
        with suppress(OSError):
            Path(path).unlink()
