import logging
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest

from scheduling.directory_server import DirectoryError, WrongPassword, bound
from scheduling.models import Identity, User

_PATIENCE_SECONDS = 10

logger = logging.getLogger("rota.web")


class Passwords(ModelBackend):
    """Checks a password where it is kept: in Rota, or in the account's directory."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **_: Any,
    ) -> User | None:
        outside = Identity.objects.filter(user__username__iexact=username)
        identity = outside.select_related("user", "directory").first()
        if identity is None or User.objects.filter(username=username, identity=None).exists():
            return super().authenticate(request, username, password)
        # As long as a local check takes, so that the time does not tell which names exist.
        User().set_password(password)
        directory, user = identity.directory, identity.user
        if directory is None or not user.is_active:
            return None
        try:
            login = identity.dn, password or ""
            with bound(directory.url, directory.authority, *login, patience=_PATIENCE_SECONDS):
                return user
        except WrongPassword:
            return None
        except DirectoryError as error:
            logger.error("The password of %s could not be checked. %s", user, error)
            return None
