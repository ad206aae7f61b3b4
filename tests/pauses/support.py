from datetime import UTC, datetime

from scheduling.actions.maintenance import save_window
from scheduling.specs.pauses import WindowSpec
from tests.support.factories import ADMIN


def at(text):
    """A time on the clock's first day, or a date and time, in UTC."""
    return datetime.fromisoformat(text if "-" in text else f"2030-03-04 {text}").replace(tzinfo=UTC)


def make_window(target, cron="30 9 * * *", duration="2h", window=None, **fields):
    triggers = [{"kind": "cron", "expression": cron}]
    body = {"name": "patching", "timezone": "UTC", "triggers": triggers, "duration": duration}
    return save_window(target, WindowSpec.parse(body | fields), by=ADMIN, window=window)
