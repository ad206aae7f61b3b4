import os
from argparse import ArgumentParser
from typing import Any

from django.db import connections

from agents.running import add_capacity
from agents.users import add_allowed_users
from console.service.address import add_address, listen, served_url, welcome
from console.service.supervisor import supervise_afresh
from scheduling.management.base import RotaCommand


class Command(RotaCommand):
    help = "Runs the whole product: the console, a scheduler and the built-in agent."
    creates_database = True
    supervise = staticmethod(supervise_afresh)

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address(parser)
        add_capacity(parser)
        add_allowed_users(parser)

    def prepare(self, url: str) -> None:
        """Called once the address is known, and before any process starts."""

    def handle(self, *, host: str, port: int, capacity: int, users: list[str], **_: Any) -> None:
        # Held here, so that browsers wait rather than fail while the web process restarts.
        with listen(host, port) as listening:
            os.environ["ROTA_SERVED_URL"] = served_url(host, listening)
            self.prepare(os.environ["ROTA_SERVED_URL"])
            self.stdout.write(welcome(host, listening))
            self.stdout.flush()
            connections.close_all()
            self.supervise(
                ["web", "--host", host, "--descriptor", str(listening.fileno())],
                listening.fileno(),
                ["agent", "--capacity", str(capacity), *(f"--allow-user={u}" for u in users)],
            )
