"""A websocket on which the console says that there may be orders. It carries nothing else."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from websockets.exceptions import InvalidHandshake, WebSocketException
from websockets.sync.client import ClientConnection, connect

from agents.links.address import Address

_RECONNECT = 0.5

logger = logging.getLogger("rota.agent")


class Bell:
    """Only for speed: without it the agent still asks every few seconds."""

    def __init__(self, address: Address, headers: dict[str, str], ring: Callable[[], None]) -> None:
        self._address, self._headers, self._ring = address, headers, ring
        self._closing = threading.Event()
        self._socket: ClientConnection | None = None
        self._has_warned = False
        threading.Thread(target=self._keep_listening, name="bell", daemon=True).start()

    def close(self) -> None:
        self._closing.set()
        if self._socket:
            self._socket.close()

    def _keep_listening(self) -> None:
        while not self._closing.is_set():
            with suppress(OSError, WebSocketException):
                self._listen()
            self._closing.wait(_RECONNECT)

    def _listen(self) -> None:
        try:
            with connect(
                f"ws{self._address.base.removeprefix('http')}bell",
                ssl=self._address.tls,
                additional_headers=self._headers,
                proxy=None if self._address.is_local else True,
                compression=None,
                close_timeout=1,
            ) as self._socket:
                for _ in self._socket:
                    if self._closing.is_set():
                        return
                    self._ring()
        except InvalidHandshake as error:
            if not self._has_warned:
                logger.warning("Work may start seconds late, for want of a websocket: %s", error)
            self._has_warned = True
