"""What all of an agent's attempts share."""

import os
import time
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from pathlib import Path

from agents.folder import Folder
from agents.machine import allow_files_for
from agents.processes.keeper import Keeper
from agents.processes.minders import Minders
from agents.workers.pool import Pool

_SAME_CLOCK_SECONDS = 1


class Workshop:
    def __init__(
        self,
        folder: Folder,
        capacity: int,
        changed: Callable[[bool], None],
        users: Collection[str] = (),
    ) -> None:
        """`changed` is told when there is news for the engine, and whether it is urgent."""
        allow_files_for(capacity)
        self.scratch, self.changed = str(folder.scratch), changed
        self.keeper, self.minders = Keeper(folder.lock), Minders()
        self.pool = Pool(most_idle=2 * capacity)
        self.basics = _basics()
        # The other OS users that commands may run as.
        self.users = users
        self._offset = time.time() - time.monotonic()

    def now(self) -> datetime:
        """By the engine's clock, however this machine's has been set since they last spoke."""
        return datetime.fromtimestamp(time.monotonic() + self._offset, UTC)

    def set_clock(self, engine_time: datetime, asked: float) -> None:
        """The engine read it after `asked`, a monotonic time, so a slow answer moves nothing."""
        own = time.time() - time.monotonic()
        least, most = engine_time.timestamp() - time.monotonic(), engine_time.timestamp() - asked
        agrees = least - _SAME_CLOCK_SECONDS <= own <= most + _SAME_CLOCK_SECONDS
        self._offset = own if agrees else min(max(self._offset, least), most)

    def close(self) -> None:
        self.pool.close()
        self.minders.close()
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
