from typing import Any

from django.contrib.auth.management.commands import changepassword

from console.management.users import user_named
from scheduling.management.base import RotaCommand


class Command(RotaCommand, changepassword.Command):
    help = "Change a user's password."
    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> Any:
        if name := options["username"]:
            user_named(name)  # Django's refusal would not count as bad input
        return super().handle(*args, **options)
