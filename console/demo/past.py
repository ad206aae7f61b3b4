"""Generates history by taking the real engine through past days, from one event to the next."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db.models import Value
from django.db.models.functions import Concat, Trim

from console.demo.script import Script
from console.demo.stand_in import StandIn
from scheduling import clock
from scheduling.engine.admit import admit
from scheduling.engine.notice import notice
from scheduling.engine.outlook import outlook
from scheduling.engine.plan import plan
from scheduling.models import Run

LABEL = "Generated for the demo."
_LATENESS = timedelta(milliseconds=12)


class Past:
    def __init__(self, start: datetime) -> None:
        self.now = start

    @contextmanager
    def lived(self, script: Script) -> Iterator[None]:
        with clock.replaced_by(lambda: self.now):
            self._agent = StandIn(script)
            yield
            self._wind_down()
            self._agent.leave()
        ended = Run.objects.filter(finished_at__isnull=False)
        ended.update(reason=Trim(Concat("reason", Value(f" {LABEL}"))))

    def go_to(self, end: datetime) -> None:
        while self.now < end:
            self.now = min(self._turn(), end)

    def _wind_down(self) -> None:
        """The script ends every step by now, so what is under way needs only a few more turns."""
        begun = Run.objects.filter(finished_at=None).exclude(attempts=None)
        while begun.exists():
            # No run is left half generated and half real.
            begun.filter(retry_at__isnull=False).update(retry_at=self.now)
            self._turn()
            self.now += _LATENESS
        notice(self.now)

    def _turn(self) -> datetime:
        """Returns when there is next something to do."""
        now = self.now
        self._agent.beat()
        notice(now)
        plan(now)
        admit(now)
        needed_at = self._agent.work()
        wait = timedelta(seconds=min(max(outlook(now, now).seconds_to_next, 0), 86_400))
        return min(filter(None, [needed_at, now + wait + _LATENESS]))
