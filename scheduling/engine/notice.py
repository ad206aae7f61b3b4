"""The notice pass: hands each ended run to the reactions, once, however it came to end."""

import logging
import time
from collections.abc import Sequence
from datetime import datetime

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet

from scheduling import clock
from scheduling.engine import sql
from scheduling.engine.alerts.output import mail_output
from scheduling.engine.alerts.reaction import alert
from scheduling.engine.chains import start_followers
from scheduling.engine.compiled import Compiled, any_of
from scheduling.engine.endings import Ending, Reaction
from scheduling.engine.tallies import tally
from scheduling.models import Run

BATCH = 500
_RUSH, _GIVE_WAY_SECONDS = 100, 1.0

logger = logging.getLogger("rota.scheduler")

# Each gets a batch, in the order of ending, under the engine's lock.
REACTIONS: tuple[Reaction, ...] = (
    start_followers,
    alert,
    mail_output,
    tally,
)


def _unnoticed() -> QuerySet[Run]:
    return Run.objects.filter(noticed=False, finished_at__isnull=False)


_any_unnoticed = any_of(lambda _: _unnoticed())
_is_rush = Compiled(
    lambda _: Run.objects.filter(ready_at__isnull=False).values_list("pk")[_RUSH : _RUSH + 1]
)


def notice(now: datetime) -> bool:
    """Returns whether there may be more."""
    with sql.engine_lock():
        rows = _unnoticed().order_by("finished_at", "pk").values_list(*Ending._fields)[:BATCH]
        endings = [Ending(*row) for row in rows]
        if endings:
            Run.objects.filter(pk__in=sql.each([each.id for each in endings])).update(noticed=True)
            for react in REACTIONS:
                if faults := _offer(react, endings, now):
                    message = "The reaction “%s” failed, and is left out for these runs: %s"
                    first = next(iter(faults.values()))
                    logger.error(message, react.__name__, list(faults), exc_info=first)
    return len(endings) == BATCH


class Noticer:
    """While many runs wait for a slot, starting them comes first, and full batches cost less."""

    def __init__(self) -> None:
        self._is_behind = False

    def turn(self, now: datetime) -> bool:
        if not self._is_behind:
            if not _any_unnoticed():
                return False
            latest = time.monotonic() + _GIVE_WAY_SECONDS
            while _is_rush() and time.monotonic() < latest:
                time.sleep(_GIVE_WAY_SECONDS / 4)
                now = clock.now()
        self._is_behind = notice(now)
        return self._is_behind


def _offer(react: Reaction, endings: Sequence[Ending], now: datetime) -> dict[int, Exception]:
    """Halves a batch that fails, so that only the runs at fault go without. Returns those."""
    try:
        with transaction.atomic():
            react(endings, now)
    except (InterfaceError, OperationalError):
        raise  # the database's trouble passes, and the whole batch is offered again
    except Exception as error:
        if not (half := len(endings) // 2):
            return {endings[0].id: error}
        return _offer(react, endings[:half], now) | _offer(react, endings[half:], now)
    return {}
