from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from console.demo import story
from console.demo.folder import add_folder
from console.management.commands import serve
from console.service.supervisor import supervise


class Command(serve.Command):
    help = "Serves a made-up installation, in a data folder of its own. Its jobs really run."
    # This program has yet to remove a temporary folder.
    supervise = staticmethod(supervise)

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--days",
            type=int,
            choices=range(2, 91),
            default=21,
            metavar="N",
            help="of generated history, from 2 to 90; default: 21",
        )
        add_folder(parser)

    def perform(self, *args: Any, **options: Any) -> Any:
        if not settings.ROTA_DEMO:
            raise CommandError("Start it as `rota demo`, which gives it a folder of its own.")
        self.days = options["days"]
        return super().perform(*args, **options)

    def prepare(self, url: str) -> None:
        if not story.is_told():
            self.stdout.write(f"Generating {self.days} days of history…")
            self.stdout.flush()
            story.tell(self.days)
        story.point_at(url)
