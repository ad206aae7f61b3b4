"""Empties the outbox, each address in a thread, so that one that hangs holds up no other."""

import threading
from collections.abc import Callable
from datetime import datetime

from scheduling.engine import sql
from scheduling.engine.alerts import outbox
from scheduling.engine.alerts.letters import Letter, digest_of, letter_of
from scheduling.engine.alerts.outbox import Parcel
from scheduling.engine.alerts.sending import prepare
from scheduling.engine.compiled import Compiled
from scheduling.models import Message

# Of each kind of address. Mail servers limit a client's connections.
MOST_AT_ONCE = {"email": 8, "channel": 64, "log": 4}

_ready = Compiled(lambda now: outbox.ready(now).values_list("address"))


class Courier:
    """Only the thread that calls `turn` uses the database."""

    def __init__(self, wake: Callable[[], None] = lambda: None) -> None:
        self.under_way: list[Parcel] = []
        self._wake = wake

    def turn(self, now: datetime) -> None:
        self.collect(now)
        busy = [parcel.outlet.address for parcel in self.under_way]
        chosen: list[str] = []
        for (address,) in _ready(now):
            kind = address.partition(":")[0]
            alike = sum(other.startswith(kind) for other in (*busy, *chosen))
            if address not in busy and alike < MOST_AT_ONCE[kind]:
                chosen.append(address)
        for parcel in outbox.take(chosen, now):
            send = prepare(parcel.outlet.address, _letters(parcel))
            self.under_way.append(parcel)
            threading.Thread(target=self._carry, args=(parcel, send), daemon=True).start()

    def collect(self, now: datetime) -> None:
        for parcel in self.under_way:
            # A server that answers a byte at a time outlasts every socket's timeout.
            if parcel.error is None and parcel.outlet.not_before <= now:
                parcel.error = "The server gave no answer in time."
        if ended := [parcel for parcel in self.under_way if parcel.error is not None]:
            # Forgotten first: if recording fails, the lease runs out and they are sent again.
            self.under_way = [parcel for parcel in self.under_way if parcel not in ended]
            outbox.settle(ended, now)

    def _carry(self, parcel: Parcel, send: Callable[[], str]) -> None:
        parcel.error = send()
        self._wake()


def _letters(parcel: Parcel) -> list[Letter]:
    messages = list(Message.objects.filter(pk__in=sql.each(parcel.message_ids)).order_by("pk"))
    if len(messages) <= 1:
        return [letter_of(message) for message in messages]
    if parcel.outlet.address.startswith("log:"):
        return [
            letter_of(message, quote_log=n < outbox.ALLOWANCE) for n, message in enumerate(messages)
        ]
    return [digest_of(messages)]
