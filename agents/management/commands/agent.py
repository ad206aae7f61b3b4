import asyncio
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from agents.folder import Folder, Occupied
from agents.links.database import DatabaseLink
from agents.running import add_options, work
from scheduling import pulse
from scheduling.engine.compiled import compile_all
from scheduling.engine.patience import tune_all_for_engine
from scheduling.installation.folder import writing
from scheduling.management.base import RotaCommand


class Command(RotaCommand):
    help = "Runs the built-in agent, or with --url a private one, to carry out runs here."
    creates_database = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.allow_abbrev = False  # the entry point knows a private agent by its `--url`
        add_options(parser)

    def handle(self, *, capacity: int, path: Path | None, users: list[str], **_: Any) -> None:
        pulse.watch_parent()
        path = path or settings.ROTA_HOME / "agent"
        try:
            with writing(f"the agent's folder {path}"):
                folder = Folder(path)
        except Occupied as error:
            raise CommandError(str(error)) from None
        tune_all_for_engine()
        compile_all()
        asyncio.run(work(DatabaseLink(), folder, capacity, users))
