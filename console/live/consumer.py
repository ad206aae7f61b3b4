from importlib import import_module
from typing import Any

from channels.auth import get_user
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings

from console.live.relay import BROWSERS

# htmx reconnects after this code; the handshake then fails until somebody signs in.
_TRY_AGAIN_LATER = 1013


class Topics(AsyncJsonWebsocketConsumer):
    """Sends only the names of topics, never data: the views decide who sees what."""

    groups = [BROWSERS]

    async def connect(self) -> None:
        if self._from_own_page() and await self._signed_in():
            await self.accept()
        else:
            await self._dismiss()

    async def receive(self, *_: Any, **__: Any) -> None:
        """Browsers have nothing to say."""

    async def changed(self, message: dict[str, Any]) -> None:
        if BROWSERS in self.groups:
            await self.send_json({"topics": message["topics"]})

    async def review(self, _: dict[str, Any]) -> None:
        if BROWSERS not in self.groups:
            return
        if await self._signed_in():
            # The layer forgets a member that has not joined again for a day.
            await self.channel_layer.group_add(BROWSERS, self.channel_name)
        else:
            await self._dismiss()

    async def _dismiss(self) -> None:
        # Messages that are already queued still arrive, and must find the socket closed.
        self.groups = []
        await self.channel_layer.group_discard(BROWSERS, self.channel_name)
        await self.close(_TRY_AGAIN_LATER)

    def _from_own_page(self) -> bool:
        headers = {name: value.decode("latin-1") for name, value in self.scope["headers"]}
        origin, host = headers.get(b"origin", ""), headers.get(b"host")
        return bool(origin) and origin in (f"http://{host}", f"https://{host}", settings.ROTA_URL)

    async def _signed_in(self) -> bool:
        # A fresh store each time: one that has been read would not notice a sign-out.
        key = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME)
        session = import_module(settings.SESSION_ENGINE).SessionStore(key)
        user = await get_user({"session": session})
        return bool(user.is_authenticated)
