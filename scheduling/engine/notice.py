"""The notice pass: hands each ended run to the reactions, once, however it came to end."""

from datetime import datetime

from scheduling.engine import sql
from scheduling.engine.alerts.output import mail_output
from scheduling.engine.alerts.reaction import alert
from scheduling.engine.chains import start_followers
from scheduling.engine.endings import Ending, Reaction
from scheduling.engine.tallies import tally
from scheduling.models import Run

BATCH = 500

# Each gets a batch, in the order of ending, under the engine's lock. If one raises, the whole
# batch is offered again, so a reaction deals with a bad row itself.
REACTIONS: tuple[Reaction, ...] = (
    start_followers,
    alert,
    mail_output,
    tally,
)


def notice(now: datetime) -> bool:
    """Returns whether there may be more."""
    unnoticed = Run.objects.filter(noticed=False, finished_at__isnull=False)
    if not unnoticed.exists():
        return False
    with sql.engine_lock():
        rows = unnoticed.order_by("finished_at", "pk").values_list(*Ending._fields)[:BATCH]
        endings = [Ending(*row) for row in rows]
        if endings:
            Run.objects.filter(pk__in=sql.each([each.id for each in endings])).update(noticed=True)
            for react in REACTIONS:
                react(endings, now)
    return len(endings) == BATCH
