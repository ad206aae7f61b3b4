import socket
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.conf import settings

from console.service.address import add_address, host_names, listen, served_url, welcome
from console.service.web import run_web
from scheduling import pulse
from scheduling.management.base import RotaCommand


class Command(RotaCommand):
    help = "Runs the console's web server."
    creates_database = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address(parser)
        parser.add_argument("--descriptor", type=int, help=SUPPRESS)

    def handle(self, *, host: str, port: int, descriptor: int | None, **_: Any) -> None:
        pulse.watch_parent()
        if descriptor is None:
            listening = listen(host, port)
            self.stdout.write(welcome(host, listening))
            self.stdout.flush()
        else:
            listening = socket.socket(fileno=descriptor)
        settings.ALLOWED_HOSTS += host_names(host, listening)
        settings.ROTA_SERVED_URL = served_url(host, listening)
        run_web(listening)
