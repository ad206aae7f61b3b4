"""An open page without a browser: it listens and fetches as `static/js/live.js` does."""

import asyncio
import json
import re
import time
from contextlib import asynccontextmanager

import httpx
from websockets.asyncio.client import connect

LEAST_REST_SECONDS = 0.15
# The server closes an idle connection after 5 s. Unlike a browser, httpx would not try again.
_LIMITS = httpx.Limits(keepalive_expiry=1)
_REFRESH = {"HX-Request": "true", "Rota-Refresh": "true"}
_REGION = re.compile(r'data-live="([^"]*)"(?:[^>]*data-source="([^"]*)")?')


class Page:
    def __init__(self, client):
        self._client = client
        self.waits = []
        self.refreshed = asyncio.Event()
        self.latest = ""

    async def keep_fresh(self, source, stale):
        while await stale.wait():
            stale.clear()
            began = time.monotonic()
            answer = await self._client.get(source, headers=_REFRESH)
            self.waits.append(time.monotonic() - began)
            self.latest = answer.raise_for_status().text
            self.refreshed.set()
            await asyncio.sleep(max(LEAST_REST_SECONDS, self.waits[-1]))


@asynccontextmanager
async def open_page(url, address, headers):
    own = {"Cookie": headers["Cookie"]}
    live = {"origin": url, "additional_headers": own, "proxy": None, "ping_interval": None}
    async with (
        httpx.AsyncClient(
            base_url=url, headers=own, timeout=120, trust_env=False, verify=False, limits=_LIMITS
        ) as client,
        connect(f"{url.replace('http', 'ws')}/live/", **live) as socket,
    ):
        page, html = Page(client), (await client.get(address)).raise_for_status().text
        regions = [(t.split(), s or address, asyncio.Event()) for t, s in _REGION.findall(html)]
        tasks = [
            asyncio.create_task(page.keep_fresh(source, stale)) for _, source, stale in regions
        ]
        tasks.append(asyncio.create_task(_listen(socket, regions)))
        yield page
        for task in tasks:
            if not task.cancel():
                task.result()  # it has failed


async def _listen(socket, regions):
    async for message in socket:
        changed = set(json.loads(message)["topics"])
        for topics, _, stale in regions:
            if changed.intersection(topics):
                stale.set()
