import asyncio
import signal
from subprocess import Popen


class Reaper:
    """Learns how processes end. asyncio's own subprocesses cost a thread and a transport each."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._awaited: dict[Popen[bytes], asyncio.Future[int]] = {}
        self._loop.add_signal_handler(signal.SIGCHLD, self._reap)

    def exit_of(self, process: "Popen[bytes]") -> "asyncio.Future[int]":
        """Call it before giving way to the loop, or the signal may have been and gone."""
        return self._awaited.setdefault(process, self._loop.create_future())

    def _reap(self) -> None:
        for process in [each for each in self._awaited if each.poll() is not None]:
            self._awaited.pop(process).set_result(process.returncode)
