from django.contrib.auth.management.commands import createsuperuser

from scheduling.management.base import RotaCommand


class Command(RotaCommand, createsuperuser.Command):
    help = "Add an administrator."
    creates_database = True
    requires_migrations_checks = False
