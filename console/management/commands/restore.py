from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from scheduling.installation.backups.restoring import restore
from scheduling.installation.schema import location
from scheduling.management.base import RotaCommand


class Command(RotaCommand):
    help = "Fill an empty installation, on SQLite or PostgreSQL, from a backup. It starts frozen."
    # Opening it as usual would make a key, where the backup's is needed.
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        header, ended = restore(file)
        self.stdout.write(
            f"Restored the backup of {header.taken_at:%F %T} UTC to {location()}.\n"
            f"Waiting runs cancelled: {ended.cancelled}. Running ones lost: {ended.lost}.\n"
            "Everything is frozen from that time on. Once the original has stopped for good, "
            "end the freeze on the Pauses page or with `rota enable --everything`."
        )
