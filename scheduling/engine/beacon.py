"""Calls an outside monitor while the scheduler works, so that it notices when the calls stop."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime

from scheduling.engine.chores import Chore

EVERY_SECONDS = 60.0
RETRY_SECONDS = 15.0
TIMEOUT_SECONDS = 5.0


class Unheard(Exception):
    """Its message leaves out the URL, which is a secret at most monitors."""


def calling(url: str, is_working: Callable[[], bool]) -> AbstractContextManager[None]:
    def call_if_working(_: datetime) -> bool:
        if not is_working():
            return True
        _call(url)
        return False

    if not url:
        return nullcontext()
    chore = Chore("heartbeat URL", call_if_working, every=EVERY_SECONDS, retry=RETRY_SECONDS)
    return chore.in_background()


def _call(url: str) -> None:
    import httpx  # most schedulers never need it

    try:
        with httpx.stream("GET", url, timeout=TIMEOUT_SECONDS) as answer:
            if not answer.is_success:
                raise Unheard(f"The monitor answered with status {answer.status_code}.")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Unheard(f"The monitor cannot be reached ({type(error).__name__}).") from None
