from typing import Any

from scheduling.files.schema import file_schema
from scheduling.files.writing import as_json
from scheduling.management.base import RotaCommand


class Command(RotaCommand):
    help = "Print the JSON Schema of a project's file. Needs no database."
    needs_database = False

    def handle(self, **_: Any) -> None:
        self.stdout.write(as_json(file_schema()), ending="")
