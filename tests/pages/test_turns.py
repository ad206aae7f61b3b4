import asyncio

import pytest

from console.live.turns import AT_ONCE, InTurns

REFRESH = [(b"rota-refresh", b"true")]
NEVER = 3600


class Pages:
    """Answers each request only when told to."""

    def __init__(self, turn_seconds):
        self.begun, self._endings = asyncio.Queue(), {}
        self._turns = InTurns(self._answer, turn_seconds)

    def ask(self, name, headers=REFRESH):
        self._endings[name] = asyncio.get_running_loop().create_future()
        return asyncio.create_task(self._turns({"path": name, "headers": headers}, None, None))

    def ending(self, name):
        return self._endings[name]

    async def next_begun(self, count=1):
        return [await asyncio.wait_for(self.begun.get(), 60) for _ in range(count)]

    async def _answer(self, scope, *_):
        self.begun.put_nowait(scope["path"])
        await self._endings[scope["path"]]


def test_refreshes_wait_in_order_and_a_click_goes_past_them():
    async def scene():
        pages = Pages(NEVER)
        asked = [pages.ask(n) for n in range(AT_ONCE + 2)]
        assert await pages.next_begun(AT_ONCE) == list(range(AT_ONCE))
        asked.append(pages.ask("click", headers=[]))
        assert await pages.next_begun() == ["click"]

        pages.ending(0).set_result(None)
        assert await pages.next_begun() == [AT_ONCE]
        await asked[0]
        assert pages.begun.empty()

        pages.ending(1).set_exception(OSError("broken"))
        assert await pages.next_begun() == [AT_ONCE + 1]
        with pytest.raises(OSError, match="broken"):
            await asked[1]

    asyncio.run(scene())


def test_slow_refreshes_give_up_their_turns_and_are_still_answered():
    async def scene():
        pages, names = Pages(0.001), list(range(3 * AT_ONCE))
        asked = [pages.ask(name) for name in names]
        assert sorted(await pages.next_begun(len(names))) == names
        assert not any(each.done() for each in asked)
        for name in names:
            pages.ending(name).set_result(None)
        await asyncio.gather(*asked)

    asyncio.run(scene())
