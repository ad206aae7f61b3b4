import signal
from datetime import UTC, datetime, timedelta

import pytest

from scheduling.shapes import parse_duration
from tests.support.factories import HandDrivenAgent
from tests.support.service import empty_home, idle_service, service  # noqa: F401

# A shell's background job ignores Ctrl-C, and the processes that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Clock:
    def __init__(self):
        self.now = datetime(2030, 3, 4, 8, 30, tzinfo=UTC)  # a Monday

    def set(self, text):
        """A time on the current day, or a date and time, in UTC."""
        text = text if "-" in text else f"{self.now.date()} {text}"
        self.now = datetime.fromisoformat(text).replace(tzinfo=UTC)

    def advance(self, duration):
        self.now += duration if isinstance(duration, timedelta) else parse_duration(duration)


@pytest.fixture
def clock(monkeypatch):
    injected = Clock()
    monkeypatch.setattr("scheduling.clock.now", lambda: injected.now)
    return injected


@pytest.fixture
def agent(db, clock):
    return HandDrivenAgent()


@pytest.fixture(autouse=True)
def _quick_passwords(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
