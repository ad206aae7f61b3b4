import asyncio
import signal
import time

from agents.processes.families import Family
from scheduling.messages import STOP_GRACE


async def stop(family: Family) -> bool:
    """SIGTERM, then SIGKILL after the grace. Returns, once they are gone, if there were any."""
    while family.starting:
        await asyncio.sleep(0.02)
    if not await asyncio.to_thread(family.signal, signal.SIGTERM):
        return False
    deadline = time.monotonic() + STOP_GRACE.total_seconds()
    while family.any_left() and time.monotonic() < deadline:
        await asyncio.sleep(0.02)
    await asyncio.to_thread(family.kill)
    return True
