"""What all of an agent's attempts share."""

import os
from collections.abc import Callable, Collection
from datetime import UTC, datetime, timedelta
from pathlib import Path

from agents.folder import Folder
from agents.processes.keeper import Keeper
from agents.processes.reaper import Reaper
from agents.workers.pool import Pool

_SAME_CLOCK = timedelta(seconds=1)


class Workshop:
    def __init__(
        self,
        folder: Folder,
        capacity: int,
        changed: Callable[[bool], None],
        users: Collection[str] = (),
    ) -> None:
        """`changed` is told when there is news for the engine, and whether it is urgent."""
        self.scratch, self.changed = str(folder.scratch), changed
        self.keeper, self.reaper = Keeper(folder.lock), Reaper()
        self.pool = Pool(most_idle=2 * capacity)
        self.basics = _basics()
        # The other OS users that commands may run as.
        self.users = users
        self._offset = timedelta()

    def now(self) -> datetime:
        """By the engine's clock."""
        return datetime.now(UTC) + self._offset

    def set_clock(self, engine_time: datetime, asked: datetime, answered: datetime) -> None:
        """The engine read its clock between the other two, so a slow answer moves nothing."""
        offset = engine_time - min(max(engine_time, asked), answered)
        self._offset = offset if abs(offset) > _SAME_CLOCK else timedelta()

    def close(self) -> None:
        self.pool.close()
        self.keeper.close()


def _basics() -> dict[str, str]:
    home = os.path.expanduser("~")  # noqa: PTH111 (pathlib raises for a user with no home)
    return {
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "HOME": home if Path(home).is_dir() else "/",
    } | {
        name: os.environ[name]
        for name in ("PATH", "LANG", "USER", "LOGNAME", "TMPDIR", "SSL_CERT_FILE", "SSL_CERT_DIR")
        if os.environ.get(name)
    }
