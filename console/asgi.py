"""What the web server runs: pages over HTTP, topics over a websocket, and the agents' link."""

import os
from typing import Any

from channels.routing import ProtocolTypeRouter
from channels.sessions import CookieMiddleware
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "console.settings")
_pages = get_asgi_application()

from console.link import bell, endpoint  # noqa: E402 (needs the apps loaded)
from console.live.consumer import Topics  # noqa: E402
from console.live.relay import Relay  # noqa: E402
from console.live.turns import InTurns  # noqa: E402
from scheduling import wire  # noqa: E402


async def _lifespan(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    with Relay().in_background(), bell.ringing():
        await send({"type": "lifespan.startup.complete"})
        await receive()
    await send({"type": "lifespan.shutdown.complete"})


_for_agents = ProtocolTypeRouter({"http": endpoint.answer, "websocket": bell.attend})
_for_people = ProtocolTypeRouter(
    {
        "http": InTurns(_pages),
        "websocket": CookieMiddleware(Topics.as_asgi()),
        "lifespan": _lifespan,
    }
)


async def application(scope: Any, receive: Any, send: Any) -> None:
    is_link = scope.get("path", "").startswith(wire.PREFIX)
    await (_for_agents if is_link else _for_people)(scope, receive, send)
