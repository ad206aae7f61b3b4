from django.contrib.auth.management.commands import changepassword

from scheduling.management.base import RotaCommand


class Command(RotaCommand, changepassword.Command):
    help = "Change a user's password."
    requires_migrations_checks = False
