from argparse import ArgumentParser
from typing import Any

from axes.utils import reset as forget_failures

from console.management.users import user_named
from scheduling.actions import Actor
from scheduling.actions.second_factor import has_second_factor, remove_second_factor
from scheduling.management.base import RotaCommand


class Command(RotaCommand):
    help = "Forget a user's failed sign-ins."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="USER")
        parser.add_argument("--second-factor", action="store_true", help="also turn that off")

    def handle(self, *, name: str, second_factor: bool, **_: Any) -> None:
        user = user_named(name)
        forget_failures(username=name.lower())
        self.stdout.write(f"Forgot the failed sign-ins of {name}.")
        if second_factor and has_second_factor(user):
            remove_second_factor(user, by=Actor.command_line())
            self.stdout.write("Turned off the second factor.")
