"""A Python that has run nobody's code. A worker is a fork of it, ready in a millisecond."""

import json
import os
import select
import signal
import socket
from contextlib import suppress

from agents.workers import worker


def main() -> None:
    """Each byte on standard input brings a new worker's line and output pipe."""
    orders = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    ended, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    lines: dict[int, int] = {}
    while True:
        ready = select.select([orders.fileno(), ended], [], [])[0]
        if ended in ready:
            os.read(ended, 4_096)
            _tell_of_deaths(lines)
        if orders.fileno() in ready:
            if not (descriptors := socket.recv_fds(orders, 1, 2)[1]):
                return None
            line, output = descriptors
            if (pid := os.fork()) == 0:
                signal.set_wakeup_fd(-1)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                for descriptor in (orders.detach(), ended, wake, *lines.values()):
                    os.close(descriptor)
                return worker.serve(line, output)
            os.close(output)
            lines[pid] = line


def _tell_of_deaths(lines: dict[int, int]) -> None:
    while lines and (death := os.waitpid(-1, os.WNOHANG))[0]:
        line = lines.pop(death[0])
        with suppress(OSError):
            last_word = json.dumps({"exit_code": os.waitstatus_to_exitcode(death[1])})
            os.write(line, f"\n{last_word}\n".encode())
        os.close(line)
