from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from scheduling.installation import key
from scheduling.installation.backups.saving import back_up
from scheduling.management.base import RotaCommand


class Command(RotaCommand):
    help = "Write the whole installation, as of one instant, to a file. The service may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--with-key", action="store_true", help="include the secrets' key")

    def handle(self, *, file: Path, with_key: bool, **_: Any) -> None:
        header = back_up(file, with_key=with_key)
        self.stdout.write(f"Backed up to {file}, as of {header.taken_at:%F %T} UTC.")
        if with_key:
            self.stdout.write("It holds the secret key: whoever has it can read every secret.")
        else:
            self.stdout.write(
                "It does not hold the secret key, and cannot be restored without it. "
                f"Keep a copy of {key.source()}, or back up --with-key."
            )
