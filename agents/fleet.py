"""The Celery worker's side: `celery -A agents.fleet worker`, or import this in an app of yours."""

import asyncio
import os
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from celery import Celery, shared_task

from agents.agent import Agent
from agents.folder import Folder
from agents.links import Dismissed
from agents.links.address import Address
from agents.links.https import HttpsLink
from agents.machine import host_timezone
from scheduling import wire

# Celery reads the broker from CELERY_BROKER_URL.
app = Celery("rota", set_as_current=False)
# A busy worker must not sit on attempts that another could start.
app.conf.update(task_default_queue="rota", worker_prefetch_multiplier=1, task_acks_late=True)

host_timezone()  # read once, before the worker forks


@shared_task(name=wire.TASK, ignore_result=True)  # type: ignore[untyped-decorator]
def attempt(attempt_id: int, token: str) -> None:
    """An agent for one attempt. The address is the worker's own, never the message's."""
    if not (url := os.environ.get("ROTA_URL")):
        raise RuntimeError("Set ROTA_URL to the console's address, for this worker.")
    link = HttpsLink(Address(url, os.environ.get("ROTA_CA_FILE")), f"{attempt_id:d}.{token}")
    with (
        tempfile.TemporaryDirectory(prefix="rota-") as path,
        closing(Folder(Path(path))) as folder,
        closing(link),
        suppress(Dismissed),  # the attempt has ended, or another worker has it
    ):
        asyncio.run(_work(link, folder))


async def _work(link: HttpsLink, folder: Folder) -> None:
    await Agent(link, folder, 1, os.environ.get("ROTA_ALLOWED_USERS", "").split()).run()
