"""What the web server runs: pages over HTTP, and topics over a websocket."""

import os
from typing import Any

from channels.routing import ProtocolTypeRouter
from channels.sessions import CookieMiddleware
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "console.settings")
_pages = get_asgi_application()

from console.live.consumer import Topics  # noqa: E402 (needs the apps loaded)
from console.live.relay import Relay  # noqa: E402


async def _lifespan(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    with Relay():
        await send({"type": "lifespan.startup.complete"})
        await receive()
    await send({"type": "lifespan.shutdown.complete"})


application = ProtocolTypeRouter(
    {"http": _pages, "websocket": CookieMiddleware(Topics.as_asgi()), "lifespan": _lifespan}
)
