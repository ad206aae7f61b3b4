"""Writes this version's data folder, which every later version must open.

Run `python -m tests.system.make_folder` before a release. A released folder is never made again.
"""

import json
import os
import shutil
import tempfile
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import django

FOLDERS = Path(__file__).with_name("folders")
KEY = "the key of a sample data folder, which protects nothing"


def make(target):
    from django.db import connection

    from scheduling.installation import open_installation, tables
    from scheduling.models import Process
    from tests.conftest import Clock
    from tests.system import sample

    clock = Clock()
    clock.now = datetime(2026, 3, 2, 8, 30, tzinfo=UTC)
    user = SimpleNamespace(pw_name="rota")
    with patch("scheduling.clock.now", lambda: clock.now), patch("pwd.getpwuid", lambda _: user):
        open_installation(create=True)
        sample.fill(clock)
    Process.objects.update(seen_at=clock.now, stopped=True)
    rows = {name: model._base_manager.count() for name, model in tables.every_table().items()}
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    with connection.cursor() as cursor:
        # Most of the file is tables and indexes of one page each.
        cursor.execute("PRAGMA page_size = 512")
        cursor.execute("VACUUM INTO %s", [str(target / "rota.sqlite3")])
    (target / "secret.key").write_text(f"{KEY}\n")
    (target / "rows.json").write_text(json.dumps(rows, indent=2, sort_keys=True) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith("ROTA_")]:
            del os.environ[name]
        os.environ.update(
            DJANGO_SETTINGS_MODULE="console.settings", ROTA_HOME=home, ROTA_SECRET_KEY=KEY, TZ="UTC"
        )
        django.setup()
        make(FOLDERS / version("rota"))
