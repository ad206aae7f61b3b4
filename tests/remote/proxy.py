"""A proxy that ends TLS in front of a test's console, and can lose requests and replies."""

import asyncio
import ssl
import threading
from collections import Counter
from contextlib import contextmanager, suppress

from tests.support.ports import free_port


class Proxy:
    def __init__(self, certificate, target_port):
        self.port, self._target = free_port(), target_port
        self.url = f"https://localhost:{self.port}"
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._tls.load_cert_chain(certificate)
        # Of the requests or replies that hold one of these texts, so many more are to be lost.
        self.to_lose = Counter()

    @contextmanager
    def running(self):
        loop, over, ready = asyncio.new_event_loop(), asyncio.Event(), threading.Event()

        async def serve():
            server = await asyncio.start_server(self._join, "127.0.0.1", self.port, ssl=self._tls)
            ready.set()
            await over.wait()
            server.close()

        def run():
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(serve())

        thread = threading.Thread(target=run)
        thread.start()
        assert ready.wait(30)
        try:
            yield self
        finally:
            loop.call_soon_threadsafe(over.set)
            thread.join()

    async def _join(self, from_agent, to_agent):
        with suppress(OSError, asyncio.CancelledError):
            from_console, to_console = await asyncio.open_connection("127.0.0.1", self._target)
            await asyncio.gather(
                self._pass(from_agent, to_console), self._pass(from_console, to_agent)
            )
        to_agent.close()

    async def _pass(self, source, sink):
        try:
            while data := await source.read(2**16):
                if doomed := [text for text in +self.to_lose if text in data]:
                    self.to_lose.subtract(doomed)
                    return
                sink.write(data)
                await sink.drain()
        finally:
            sink.close()
