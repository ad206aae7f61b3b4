"""The threads that watch and deliver, beside the scheduler's loop."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from scheduling.changes import Listener, Topic
from scheduling.engine.alerts.courier import Courier
from scheduling.engine.alerts.overdue import watch_overdue
from scheduling.engine.alerts.tidy import tidy
from scheduling.engine.alerts.watch import watch_runs, watch_set_aside
from scheduling.engine.chores import Chore, Pass
from scheduling.engine.follower import following

WATCH_SECONDS = 1.0
# With thousands of runs waiting, a watch takes at most a tenth of the time.
_REST = 10


@contextmanager
def alerting() -> Iterator[None]:
    chores = [
        Chore("watch", watch_runs, every=WATCH_SECONDS),
        Chore("set aside", watch_set_aside, every=10),
        Chore("overdue", watch_overdue, every=20),
        Chore("tidy", tidy, every=3_600),
    ]

    def watch(_: object) -> None:
        for chore in chores:
            began = time.monotonic()
            chore.run_if_due()
            chore.due = max(chore.due, began + _REST * (time.monotonic() - began))

    listener = Listener([Topic.OUTBOX])
    courier = Courier(listener.wake)
    with ExitStack() as stack:
        # What has been delivered by then is not sent again at the next start.
        stack.callback(Pass("outbox", courier.collect).run)
        stack.enter_context(following(Pass("outbox", courier.turn), listener))
        stack.enter_context(Chore("alerts", watch, every=WATCH_SECONDS).in_background())
        yield
