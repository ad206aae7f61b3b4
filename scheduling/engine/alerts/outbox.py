"""Which messages go out next, and what came of sending them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, QuerySet

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.alerts.desk import Desk, Matter
from scheduling.models import Message, Outlet

MINUTE = timedelta(minutes=1)
# An address gets this many single messages in a minute. The rest go as a digest.
ALLOWANCE = 5
# If its scheduler dies, a send is repeated after this long.
LEASE = timedelta(minutes=3)
FIRST_RETRY, LONGEST_RETRY = timedelta(seconds=10), timedelta(minutes=15)
FAILURES_BEFORE_A_TASK = 3
_MOST_IN_A_PARCEL = 10_000


@dataclass
class Parcel:
    """What one send carries: a message, or those of a digest."""

    outlet: Outlet
    message_ids: list[int]
    # None while it is under way, and blank once it has been delivered.
    error: str | None = None


def post(messages: Sequence[sql.Row], now: datetime) -> None:
    if sql.insert(Message, [{**message, "created_at": now} for message in messages]):
        addresses = sorted({message["address"] for message in messages})
        rows = [{"address": each, "not_before": now, "minute_began": now} for each in addresses]
        sql.insert(Outlet, rows, or_ignore=True)
        announce(Topic.OUTBOX)


def unsent() -> QuerySet[Message]:
    return Message.objects.filter(sent_at=None)


def ready(now: datetime) -> QuerySet[Outlet]:
    waited_for = Exists(unsent().filter(address=OuterRef("address")))
    return Outlet.objects.filter(waited_for, not_before__lte=now).order_by("not_before", "pk")


def take(addresses: Sequence[str], now: datetime) -> list[Parcel]:
    """Leases the outlets that no other scheduler has taken meanwhile."""
    if not addresses:
        return []
    with sql.engine_lock():
        outlets = list(ready(now).filter(address__in=sql.each(addresses)))
        waiting: dict[str, list[int]] = {outlet.address: [] for outlet in outlets}
        messages = unsent().filter(address__in=sql.each(waiting)).order_by("pk")
        for address, pk in messages.values_list("address", "pk"):
            waiting[address].append(pk)
        parcels = [_pack(outlet, waiting[outlet.address], now) for outlet in outlets]
        sql.save(outlets)
    return [parcel for parcel in parcels if parcel.message_ids]


def _pack(outlet: Outlet, ids: list[int], now: datetime) -> Parcel:
    was_held = outlet.used >= ALLOWANCE
    if now - outlet.minute_began >= MINUTE:
        outlet.minute_began, outlet.used = now, 0
    room = ALLOWANCE - outlet.used
    # A log is read by programs, which want a line for each.
    is_log = outlet.address.startswith("log:")
    if room <= 0 and not is_log:
        outlet.not_before = outlet.minute_began + MINUTE
        return Parcel(outlet, [])
    outlet.not_before = now + LEASE
    together = is_log or was_held or len(ids) > room
    return Parcel(outlet, ids[: _MOST_IN_A_PARCEL if together else 1])


def settle(parcels: Sequence[Parcel], now: datetime) -> None:
    desk, delivered = Desk(now), []
    for parcel in parcels:
        outlet = parcel.outlet
        if parcel.error:
            outlet.failures, outlet.error = outlet.failures + 1, parcel.error
            wait = FIRST_RETRY * 2 ** min(outlet.failures - 1, 10)
            outlet.not_before = now + min(wait, LONGEST_RETRY)
            if outlet.failures >= FAILURES_BEFORE_A_TASK:
                desk.open(Matter(outlet.address, f"Alerts do not reach {outlet}", parcel.error))
        else:
            if outlet.failures:
                desk.close(outlet.address, "A message has been delivered.")
            delivered += parcel.message_ids
            outlet.used += 1 if len(parcel.message_ids) == 1 else ALLOWANCE
            outlet.failures, outlet.error, outlet.sent_at, outlet.not_before = 0, "", now, now
    with sql.engine_lock():
        Message.objects.filter(pk__in=sql.each(delivered)).update(sent_at=now)
        sql.save([parcel.outlet for parcel in parcels])
        desk.save()
        announce(Topic.OUTBOX)
