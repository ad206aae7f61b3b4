"""Keeps processes running: one that dies or stops answering is started again."""

import json
import logging
import os
import select
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from agents.processes.exits import describe_exit
from agents.processes.helpers import running_main_of
from console.service import CHARGE
from scheduling import pulse
from scheduling.logbook import start_logging

SILENCE = 60.0
_LONGEST_WAIT = 30.0

logger = logging.getLogger("rota.serve")


@dataclass
class Ward:
    arguments: Sequence[str]
    descriptors: Sequence[int] = ()
    process: "subprocess.Popen[bytes] | None" = None
    line: socket.socket | None = None
    heard_at: float = 0
    started_at: float = 0
    # When it is next started, and how long after its next death.
    due_at: float = 0
    wait: float = 0

    def __str__(self) -> str:
        return self.arguments[0]

    def start(self) -> None:
        self.line, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [*running_main_of("console.cli"), *self.arguments],
                stdin=subprocess.DEVNULL,
                env=os.environ | {pulse.VARIABLE: str(theirs.fileno())},
                pass_fds=[theirs.fileno(), *self.descriptors],
            )
        self.started_at = self.heard_at = time.monotonic()

    def signal(self, number: signal.Signals) -> None:
        if self.process:
            self.process.send_signal(number)

    def exit_code(self) -> int | None:
        """Given once, when it has ended."""
        if self.process is None or (code := self.process.poll()) is None:
            return None
        self.hang_up()
        self.process = None
        return code

    def hang_up(self) -> None:
        if self.line:
            self.line.close()
        self.line = None


class Supervisor:
    def __init__(self, web: Ward, scheduler: Ward, agent: Ward) -> None:
        self._wards, self._web, self._agent = (web, scheduler, agent), web, agent
        self._interruptions = 0
        self._woken, waker = os.pipe()
        os.set_blocking(waker, False)
        signal.set_wakeup_fd(waker)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:  # nohup
                signal.signal(number, self._interrupt)

    def run(self) -> None:
        while not self._interruptions:
            for ward in self._wards:
                self._tend(ward)
            self._listen()
        # The console goes last, so that people can watch their runs end.
        self._stop([ward for ward in self._wards if ward is not self._web])
        self._stop([self._web])

    def _interrupt(self, number: int, _: object) -> None:
        # `make` and `timeout` pass SIGTERM on to a process that has had it already.
        if number == signal.SIGINT or not self._interruptions:
            self._interruptions += 1

    def _tend(self, ward: Ward) -> None:
        now = time.monotonic()
        if (code := ward.exit_code()) is not None:
            ward.wait = ward.wait if now - ward.started_at < _LONGEST_WAIT else 0
            logger.error("The %s process %s, and will be started again", ward, describe_exit(code))
            ward.due_at, ward.wait = now + ward.wait, min(2 * ward.wait + 1, _LONGEST_WAIT)
        if ward.process is None and now >= ward.due_at and not self._interruptions:
            ward.start()

    def _stop(self, wards: Sequence[Ward]) -> None:
        for ward in wards:
            ward.signal(signal.SIGTERM)
            ward.signal(signal.SIGCONT)
        hurried = False
        while [ward for ward in wards if ward.exit_code() is None and ward.process]:
            if self._interruptions > 1 and not hurried:
                self._agent.signal(signal.SIGQUIT)
                hurried = True
            self._listen()

    def _listen(self) -> None:
        lines = {ward.line.fileno(): ward for ward in self._wards if ward.line}
        before = time.monotonic()
        ready = select.select([self._woken, *lines], [], [], 1)[0]
        now = time.monotonic()
        if self._woken in ready:
            os.read(self._woken, 4_096)
        for line, ward in lines.items():
            if line in ready:
                with suppress(ConnectionError):
                    if os.read(line, 2**16):
                        ward.heard_at = now
                        continue
                ward.hang_up()
            elif now - before > SILENCE / 2:  # it was this process that stood still
                ward.heard_at = now
            elif now - ward.heard_at > SILENCE:
                logger.error("The %s process has not answered for %d s", ward, SILENCE)
                ward.signal(signal.SIGKILL)


def supervise(web: Sequence[str], descriptor: int, agent: Sequence[str]) -> None:
    """Each is a command's arguments. The web process inherits `descriptor`."""
    Supervisor(Ward(web, [descriptor]), Ward(["scheduler"]), Ward(agent)).run()


def supervise_afresh(web: Sequence[str], descriptor: int, agent: Sequence[str]) -> None:
    """Starts this process's program again, to `resume` without the 50 MB that Django takes."""
    os.set_inheritable(descriptor, True)
    charge = {CHARGE: json.dumps([web, descriptor, agent])}
    os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | charge)


def resume() -> None:
    start_logging()
    supervise(*json.loads(os.environ.pop(CHARGE)))
