"""Brings the database's tables to this version of Rota."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import connection

from scheduling import clock
from scheduling.engine import presence, sql
from scheduling.installation import folder
from scheduling.installation.errors import Unusable
from scheduling.models import Process

Migrations = set[tuple[str, str]]


def location() -> str:
    name = connection.settings_dict["NAME"]
    return str(_sqlite_file() or f"{connection.settings_dict['HOST'] or 'localhost'}/{name}")


def pending() -> Migrations | None:
    """The migrations still to apply, or None where there is no database yet.

    Names are compared, since loading Django's migration graph would slow every command.
    """
    applied, shipped = _applied(), _shipped()
    own = {(app, name) for app, name in applied if app == "scheduling"}
    if own - shipped:
        raise Unusable(
            f"The database at {location()} is from a newer version of Rota. Upgrade this one."
        )
    return shipped - applied if own else None


def own_migrations() -> list[str]:
    return sorted(name for app, name in _shipped() if app == "scheduling")


@contextmanager
def lock() -> Iterator[None]:
    if file := _sqlite_file():
        folder.create_private(file)
    with sql.migration_lock():
        yield


def migrate() -> None:
    if pending():
        require_solitude("The database must be upgraded, but an older Rota still uses it")
        if file := _sqlite_file():
            _copy(file)
    call_command("migrate", interactive=False, verbosity=0)


def _sqlite_file() -> Path | None:
    return Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None


def _applied() -> Migrations:
    file = _sqlite_file()
    # Connecting would create the file, readable by all.
    if file and not (os.access(file, os.F_OK) and file.stat().st_size):
        return set()
    with connection.cursor() as cursor:
        if "django_migrations" not in connection.introspection.table_names(cursor):
            return set()
        cursor.execute("SELECT app, name FROM django_migrations")
        return set(cursor.fetchall())


def _shipped() -> Migrations:
    return {
        (app.label, file.stem)
        for app in apps.get_app_configs()
        for file in Path(app.path, "migrations").glob("[0-9]*.py")
    }


def require_solitude(refusal: str) -> None:
    presence.sweep()
    users = Process.objects.exclude(kind__in=(Process.Kind.REMOTE, Process.Kind.WORKER))
    if other := users.alive(clock.now()).values_list("kind", "pid", "host").first():
        kind, pid, host = other
        raise Unusable(f"{refusal} ({kind}, process {pid} on {host}). Stop it, then try again.")


def _copy(file: Path) -> None:
    copy = file.with_name(f"{file.name}.before-upgrade-{clock.now():%Y%m%d-%H%M%S}")
    folder.create_private(copy)
    try:
        with closing(sqlite3.connect(file)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)
    except sqlite3.Error as error:
        copy.unlink()
        raise Unusable(f"Cannot copy the database to {copy} before upgrading: {error}.") from None
