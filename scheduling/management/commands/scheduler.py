import signal
from typing import Any

from scheduling import pulse
from scheduling.engine.alerts.workers import alerting
from scheduling.engine.asker import Asker
from scheduling.engine.compiled import compile_all
from scheduling.engine.loop import Scheduler
from scheduling.engine.patience import tune_all_for_engine
from scheduling.engine.remote.fleets import dispatching
from scheduling.management.base import RotaCommand
from scheduling.recurrence import Timing
from scheduling.specs import RunRequest
from scheduling.warmth import warm_up


class Command(RotaCommand):
    help = "Turn due times into runs, until stopped. Several may share one database."
    creates_database = True

    def execute(self, *args: Any, **options: Any) -> Any:
        pulse.watch_parent()
        return super().execute(*args, **options)

    def handle(self, *args: Any, **options: Any) -> None:
        tune_all_for_engine()
        compile_all()
        warm_up(Timing, RunRequest)
        scheduler = Scheduler()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: scheduler.stop())
        with alerting(), Asker().in_background(), dispatching():
            scheduler.run()
