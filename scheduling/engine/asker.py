"""Puts the queries of `sql` triggers, each in a thread, away from the scheduler's loop."""

import threading
from contextlib import AbstractContextManager
from datetime import datetime

from django.db import connection

from scheduling.engine import asking
from scheduling.engine.answers import answer, failure
from scheduling.engine.asking import Errand
from scheduling.engine.chores import Pass
from scheduling.threads import beside

POLL_SECONDS = 1.0
MOST_AT_ONCE = 32
MOST_PER_DATABASE = 8
_STOP_SECONDS = 2.0


class Asker:
    """Only its own thread uses Rota's database. The others each wait on one user's."""

    def __init__(self) -> None:
        self._under_way: list[Errand] = []
        self._woken = threading.Event()

    def in_background(self) -> AbstractContextManager[None]:
        return beside("asker", self._run, self._woken.set, _STOP_SECONDS)

    def turn(self, now: datetime) -> None:
        self._collect(now)
        chosen: list[Errand] = []
        for errand in asking.waiting(now):
            if _has_room(errand, [*self._under_way, *chosen]):
                chosen.append(errand)
        for errand in asking.take(chosen, now):
            self._under_way.append(errand)
            threading.Thread(target=self._put, args=(errand, now), daemon=True).start()

    def _run(self, over: threading.Event) -> None:
        turn = Pass("sql triggers", self.turn)
        while not over.is_set():
            turn.run()
            self._woken.wait(POLL_SECONDS)
            self._woken.clear()
        connection.close()

    def _collect(self, now: datetime) -> None:
        for errand in self._under_way:
            # Not every driver can be given a timeout.
            if errand.answer is None and errand.until <= now:
                errand.answer = failure(errand.question, "The database gave no answer in time.")
        if answered := [errand for errand in self._under_way if errand.answer]:
            # Forgotten first: if recording fails, the lease runs out and they are asked again.
            self._under_way = [errand for errand in self._under_way if errand not in answered]
            asking.record(answered, now)

    def _put(self, errand: Errand, now: datetime) -> None:
        try:
            errand.answer = errand.answer or answer(errand.question, now)
        except Exception as error:  # a driver's own; its text may quote the URL
            errand.answer = failure(errand.question, f"The driver raised {type(error).__name__}.")
        self._woken.set()


def _has_room(errand: Errand, busy: list[Errand]) -> bool:
    """One slow query takes one place, however many jobs ask it."""
    question = errand.question
    queries = [e.question.trigger.query for e in busy if e.question.url == question.url]
    return (
        len(busy) < MOST_AT_ONCE
        and len(queries) < MOST_PER_DATABASE
        and question.trigger.query not in queries
    )
