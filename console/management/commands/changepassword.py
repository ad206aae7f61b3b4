from typing import Any

from django.contrib.auth.management.commands import changepassword

from scheduling.management.base import RotaCommand
from scheduling.models import User
from scheduling.shapes import Invalid


class Command(RotaCommand, changepassword.Command):
    help = "Change a user's password."
    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> Any:
        if (name := options["username"]) and not User.objects.filter(username=name).exists():
            raise Invalid.at(message=f"There is no user “{name}”.")
        return super().handle(*args, **options)
