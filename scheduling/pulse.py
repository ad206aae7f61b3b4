"""The line between `rota serve` and a process that it started. Unused by a process on its own."""

import os
import select
import signal
import threading
import time
from contextlib import suppress

VARIABLE = "ROTA_PULSE_FD"

_line = int(os.environ.pop(VARIABLE, "-1"))
_beaten_at = 0.0
orphaned = threading.Event()


def supervised() -> bool:
    return _line >= 0


def beat() -> None:
    """Says that this process still answers. A busy one need not wake `serve` every time."""
    global _beaten_at
    if supervised() and time.monotonic() - _beaten_at >= 1:
        _beaten_at = time.monotonic()
        with suppress(OSError):
            os.write(_line, b".")


def watch_parent() -> None:
    """Sends this process SIGTERM if `serve` dies."""
    if supervised():
        os.set_inheritable(_line, False)
        os.set_blocking(_line, False)  # a frozen `serve` must not hold up a beat
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            # A closed terminal reaches `serve` too, which then stops its processes in order.
            signal.signal(signal.SIGHUP, lambda *_: None)
        threading.Thread(target=_await_hang_up, name="pulse", daemon=True).start()


def _await_hang_up() -> None:
    select.select([_line], [], [])
    orphaned.set()
    os.kill(os.getpid(), signal.SIGTERM)
