import os
import pwd
from dataclasses import dataclass

from scheduling.models import User


class Denied(Exception):
    pass


@dataclass(frozen=True)
class Actor:
    """Who acts, and through what. With no user, it is whoever has the machine itself."""

    user: User | None
    via: str

    @classmethod
    def command_line(cls) -> "Actor":
        return cls(None, via="command line")

    @property
    def name(self) -> str:
        if self.user:
            return self.user.username
        try:
            return f"{pwd.getpwuid(os.geteuid()).pw_name} ({self.via})"
        except KeyError:  # containers often run under an id with no name
            return f"uid {os.geteuid()} ({self.via})"

    def require_administrator(self) -> None:
        if self.user and not (self.user.is_active and self.user.is_superuser):
            raise Denied("Only an administrator may do this.")
