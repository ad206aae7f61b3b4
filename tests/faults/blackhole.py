"""A TCP relay on loopback whose open connections can be made to go dead without a word."""

import select
import socket
import threading
from contextlib import suppress


class Blackhole:
    def __init__(self, target_port):
        self._target = ("127.0.0.1", target_port)
        self._listening = socket.create_server(("127.0.0.1", 0))
        self.port = self._listening.getsockname()[1]
        self._sockets, self.times_swallowed, self._fatal = [], 0, None
        threading.Thread(target=self._accept, daemon=True).start()

    def swallow(self):
        """Neither end of an open connection hears any more. New connections work."""
        self.times_swallowed += 1

    def swallow_once_at(self, fatal):
        """Swallows when these bytes next pass."""
        self._fatal = fatal

    def close(self):
        for each in (self._listening, *self._sockets):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self):
        with suppress(OSError):
            while client := self._listening.accept()[0]:
                threading.Thread(
                    target=self._relay, args=[client, self.times_swallowed], daemon=True
                ).start()

    def _relay(self, client, era):
        ends = [client]
        with suppress(OSError, ValueError):
            ends.append(socket.create_connection(self._target))
            self._sockets += ends
            for each in ends:
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := (source := select.select(ends, [], [])[0][0]).recv(2**16):
                if self._fatal and self._fatal in data:
                    self._fatal = None
                    self.swallow()
                if era != self.times_swallowed:
                    return
                ends[source is client].sendall(data)
        if era == self.times_swallowed:
            for each in ends:
                each.close()
