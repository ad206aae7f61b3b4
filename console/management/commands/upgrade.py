from typing import Any

from scheduling.installation.schema import location
from scheduling.management.base import RotaCommand


class Command(RotaCommand):
    help = "Create or upgrade the database, as any other command would before its own work."
    creates_database = True

    def handle(self, **_: Any) -> None:
        self.stdout.write(f"The database at {location()} is up to date.")
