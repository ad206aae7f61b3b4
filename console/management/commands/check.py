from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.core.management.commands import check

from scheduling.installation import Unusable, key


class Command(check.Command):
    def handle(self, *app_labels: Any, **options: Any) -> None:
        """Judges the key that Rota would use, though it needs no database and creates nothing."""
        try:
            settings.SECRET_KEY = key.existing() or key.generate()
        except Unusable as error:
            raise CommandError(str(error)) from error
        # Given None, newer versions of Django would connect.
        super().handle(*app_labels, **options | {"databases": options["databases"] or []})
