"""The line between `rota serve` and a process that it started. Unused by a process on its own."""

import os
import signal
import threading
from contextlib import suppress

VARIABLE = "ROTA_PULSE_FD"

_line = int(os.environ.pop(VARIABLE, "-1"))
orphaned = threading.Event()


def supervised() -> bool:
    return _line >= 0


def beat() -> None:
    """Says that this process still answers."""
    if supervised():
        with suppress(OSError):
            os.write(_line, b".")


def watch_parent() -> None:
    """Sends this process SIGTERM if `serve` dies."""
    if supervised():
        os.set_inheritable(_line, False)
        threading.Thread(target=_await_hang_up, name="pulse", daemon=True).start()


def _await_hang_up() -> None:
    with suppress(OSError):
        os.read(_line, 1)
    orphaned.set()
    os.kill(os.getpid(), signal.SIGTERM)
