"""The OS users that command steps may run as."""

import os
import pwd
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple


class Account(NamedTuple):
    entry: pwd.struct_passwd

    @property
    def is_another(self) -> bool:
        return self.entry.pw_uid != os.geteuid()

    @property
    def home(self) -> str:
        """Accounts for services often name a home that does not exist."""
        return self.entry.pw_dir if Path(self.entry.pw_dir).is_dir() else "/"

    def variables(self) -> dict[str, str]:
        name = self.entry.pw_name
        return {"HOME": self.entry.pw_dir, "USER": name, "LOGNAME": name}

    def credentials(self) -> dict[str, Any]:
        """For `Popen`. None of the agent's own groups goes along."""
        name, uid, gid = self.entry.pw_name, self.entry.pw_uid, self.entry.pw_gid
        return {"user": uid, "group": gid, "extra_groups": os.getgrouplist(name, gid)}

    def own(self, descriptor: int) -> None:
        os.fchown(descriptor, self.entry.pw_uid, self.entry.pw_gid)


def account_of(name: str, allowed: Collection[str]) -> Account:
    """Raises `OSError`: a step never runs as somebody other than the user that it names."""
    try:
        account = Account(pwd.getpwnam(name))
    except KeyError:
        raise OSError(f"The agent's machine has no user “{name}”.") from None
    if account.is_another and name not in allowed:
        raise OSError(
            f"The agent may not run commands as “{name}”. Start it with --allow-user {name}."
        )
    return account


def usable(allowed: Collection[str]) -> list[str]:
    """With the agent's own user, which needs no allowing."""
    try:
        return sorted({*allowed, pwd.getpwuid(os.geteuid()).pw_name})
    except KeyError:  # containers often run under an id with no name
        return sorted(allowed)


def add_allowed_users(parser: ArgumentParser) -> None:
    def user(name: str) -> str:
        try:
            account = account_of(name, [name])
        except OSError as error:
            raise ArgumentTypeError(str(error)) from None
        if account.is_another and os.geteuid() != 0:
            raise ArgumentTypeError(f"only an agent that runs as root can become {name}")
        return name

    parser.add_argument(
        "--allow-user",
        dest="users",
        type=user,
        action="append",
        default=[],
        metavar="USER",
        help="an OS user that command steps may name; repeat it for more",
    )
