import sys
from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from scheduling.management.base import RotaCommand
from scheduling.shapes import Invalid


class Command(RotaCommand, createsuperuser.Command):
    help = "Add an administrator."
    creates_database = True
    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> None:
        # Django's own would say that it skipped the work, and succeed.
        if options["interactive"] and not sys.stdin.isatty():
            raise Invalid.at(
                message="There is no terminal to ask at. Give --noinput, --username and --email, "
                "with the password in DJANGO_SUPERUSER_PASSWORD."
            )
        super().handle(*args, **options)
