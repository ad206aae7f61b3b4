import os
from typing import Any

from scheduling.installation import key
from scheduling.installation.rotation import NEW_VARIABLE, rotate_key
from scheduling.management.base import RotaCommand


class Command(RotaCommand):
    help = (
        "Encrypt every secret under a new key, while the service is stopped. "
        f"The key is made here, unless {NEW_VARIABLE} gives it."
    )

    def handle(self, **_: Any) -> None:
        count = rotate_key()
        self.stdout.write(f"Values encrypted again: {count}. Everybody has been signed out.")
        if os.environ.get(key.VARIABLE):
            self.stdout.write(
                f"Now set {key.VARIABLE} to the new key on every machine. "
                "Earlier backups need the old one."
            )
        else:
            self.stdout.write(
                f"The new key is in {key.key_file()}. "
                "Earlier backups need the old one, which is kept beside it."
            )
