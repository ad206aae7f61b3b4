"""What has happened in the demo's installation, up to now."""

import secrets
import sqlite3
from contextlib import closing
from datetime import datetime, time, timedelta
from pathlib import Path

from django.conf import settings
from django.db import transaction

from console.demo.past import Past
from console.demo.script import Mishap, Script
from scheduling import clock
from scheduling.actions import Actor
from scheduling.actions.releases import deploy
from scheduling.actions.toggles import switch_off
from scheduling.files.apply import apply
from scheduling.files.document import Document
from scheduling.files.project_file import ProjectFile
from scheduling.files.value_entries import reading_from
from scheduling.models import Environment, Job, Membership, Project, Role, User
from scheduling.recurrence import zone

_TOKEN = secrets.token_hex()
_DAY, _HOUR = timedelta(days=1), timedelta(hours=1)
_LOCKED = (
    "\x1b[33mWARN\x1b[0m waiting for a lock on orders, held by the report year_end_audit\n"
    "\x1b[1;31mERROR\x1b[0m lock timeout on table orders: gave up after 300 s\n"
)
_NO_RATES = "\x1b[1;31mERROR\x1b[0m the bank answered 503: rates are not published yet\n"
_DISK_FULL = "\x1b[1;31mERROR\x1b[0m cannot write /backups/shop.dump: no space left on device\n"


def is_told() -> bool:
    return Project.with_deleted.exists()


@transaction.atomic
def tell(days: int) -> None:
    now = clock.now()
    start, night = now - days * _DAY, _last_night(now)
    mishaps = [
        Mishap("load", night, now, _LOCKED),
        Mishap("fetch", now - 6 * _DAY, now - 3 * _DAY, _NO_RATES, attempts=1),
        Mishap("dump", now - 10 * _DAY, now - 8 * _DAY, _DISK_FULL),
    ]
    past = Past(min(start, night - _DAY - _HOUR))
    with past.lived(Script(mishaps, end=now)):
        # An administrator only for now: the first real one is whoever opens the printed link.
        operator = User.objects.create_superuser("operator")
        by = Actor(operator, via="console")
        for name in ("warehouse", "finance", "platform"):
            _apply(name, by)
        finance = Project.objects.get(name="finance")
        deploy(finance, Environment.objects.get(name="Production"), by=by)

        past.go_to(now - 9 * _DAY)
        reason = "The new wording is being reviewed"
        switch_off(Job.objects.get(name="Invoice reminders"), by=by, reason=reason)
        past.go_to(night - 11 * _HOUR)
        _apply("warehouse", by, {"default: 500": "default: 5000"})
        _apply("finance", by, {"within 0.05": "within 0.01", '"16:30"': '"16:45"'})
        past.go_to(now)
    _apply("monitoring", by)
    User.objects.update(is_superuser=False, is_staff=False)
    Membership.objects.bulk_create(
        Membership(project=each, user=operator, role=Role.OPERATOR)
        for each in Project.objects.all()
    )


def point_at(url: str) -> None:
    """The `http` step asks this very console, whose port may differ from last time."""
    wish = {"project": "platform", "variables": {"CONSOLE_URL": url}}
    if Project.objects.filter(name="platform").exists():
        apply(ProjectFile.parse(wish), by=Actor.command_line())


def _last_night(now: datetime) -> datetime:
    """The midnight before the latest nightly load that has had the time to fail."""
    local = (now - 3 * _HOUR).astimezone(zone("Europe/London"))
    return datetime.combine(local, time(), local.tzinfo)


def _apply(name: str, by: Actor, edits: dict[str, str] | None = None) -> None:
    file = Path(__file__).parent / "projects" / f"{name}.yaml"
    text = file.read_text(encoding="utf-8")
    for old, new in (edits or {}).items():
        text = text.replace(old, new)
    with reading_from({"SHOP_URL": f"sqlite:///{_shop()}", "SHOP_TOKEN": _TOKEN}):
        apply(ProjectFile.parse(Document.decode(file.name, text.encode()).data), by=by)


def _shop() -> Path:
    """A database for the `sql` step."""
    file = Path(settings.ROTA_HOME, "shop.sqlite3")
    if not file.exists():
        rows = [(("north", "south", "west")[n % 7 % 3], 5 + n % 90) for n in range(500)]
        with closing(sqlite3.connect(file)) as shop, shop:
            shop.execute("CREATE TABLE orders (region TEXT, total INTEGER)")
            shop.executemany("INSERT INTO orders VALUES (?, ?)", rows)
    return file
