"""Rota's side of the `sql` trigger: which queries to put, and what to make of their answers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import QuerySet

from scheduling.databases import DatabaseError
from scheduling.engine import cues, sql
from scheduling.engine.answers import Answer, Question, sql_trigger
from scheduling.engine.compiled import any_of
from scheduling.engine.holdings import Holdings, connection_url, read_holdings
from scheduling.engine.late_answers import record_missed
from scheduling.engine.missed import TICK
from scheduling.models import Cue

AFTER_A_PROBLEM = timedelta(minutes=1)
WHILE_ARMED = timedelta(minutes=5)
# Beyond the query's timeout. Once it has passed too, any scheduler may ask again.
LEASE = timedelta(seconds=20)


@dataclass(eq=False)
class Errand:
    """One question, for all the jobs that ask it. With no URL to ask, it is answered at once."""

    question: Question
    # The plan that asks, by the id of its cue.
    plans: dict[int, int | None]
    until: datetime
    answer: Answer | None = None


def waiting(now: datetime) -> list[Errand]:
    """Longest waiting first."""
    if not _any_to_ask(now):
        return []
    due = list(cues.with_jobs(_to_ask(now)).order_by("ask_at", "pk"))
    holdings = read_holdings({(cue.job.project_id, cue.job.environment_id) for cue in due})
    errands: dict[object, Errand] = {}
    for cue in due:
        job = cue.job
        try:
            errand = _errand(cue, holdings[job.project_id, job.environment_id], now)
        except ValueError:
            Cue.objects.filter(pk=cue.pk).update(
                ask_at=None, problem="Its stored schedule cannot be read. Save it again."
            )
            continue
        question = errand.question
        key = question.url, job.plan and job.plan.timing_json, question.last_run, question.armed
        errands.setdefault(key, errand).plans[cue.pk] = job.plan_id
    return list(errands.values())


def take(errands: Sequence[Errand], now: datetime) -> list[Errand]:
    """Returns those that no other scheduler has taken, each with the cues that it won."""
    if not errands:
        return []
    with sql.engine_lock():
        free = Cue.objects.filter(pk__in=_ids(errands), ask_at__lte=now)
        won = set(free.values_list("pk", "job__plan"))
        for errand in errands:
            errand.plans = dict(errand.plans.items() & won)
        sql.update(Cue, [{"id": pk, "ask_at": e.until} for e in errands for pk in e.plans])
    return [errand for errand in errands if errand.plans]


def record(errands: Sequence[Errand], now: datetime) -> None:
    """An answer is dropped if its job was replanned, or asked again, in the meantime."""
    by_cue = {pk: errand for errand in errands for pk in errand.plans}
    with sql.engine_lock():
        times, unchanged, passed = [], [], {}
        for cue in cues.with_jobs(_askable(now).filter(pk__in=_ids(errands))):
            errand, job = by_cue[cue.pk], cue.job
            if not errand.answer or (cue.ask_at, job.plan_id) != (
                errand.until,
                errand.plans[cue.pk],
            ):
                continue
            at, problem = errand.answer.at, errand.answer.problem
            cue.ask_at = now + (AFTER_A_PROBLEM if problem else WHILE_ARMED)
            if job.timing.next_allowed(now) is None:  # the schedule is over
                cue.ask_at, problem = None, ""
            if errand.answer.passed:
                passed[job] = errand.answer.passed
            if (cue.due_at, cue.problem) == (at, problem):
                unchanged.append(cue)
            else:
                cue.problem = problem
                times.append((cue, at))
        sql.save(unchanged, ["ask_at"])
        record_missed(passed, now)
        _forget_armed([cue for cue, _ in times])
        cues.arm(times)


def _askable(now: datetime) -> QuerySet[Cue]:
    """A time that has come belongs to the plan pass: a new answer would replace it unrun."""
    return Cue.objects.filter(kind=Cue.Kind.SQL).exclude(due_at__lte=now)


def _to_ask(now: datetime) -> QuerySet[Cue]:
    return _askable(now).filter(ask_at__lte=now)


_any_to_ask = any_of(_to_ask)


def _ids(errands: Sequence[Errand]) -> list[int]:
    ids: list[int] = sql.each([pk for errand in errands for pk in errand.plans])
    return ids


def _errand(cue: Cue, holdings: Holdings, now: datetime) -> Errand:
    job, timing = cue.job, cue.job.timing
    trigger = sql_trigger(timing)
    assert trigger is not None and job.plan is not None
    url, answer = "", None
    try:
        url = connection_url(holdings, trigger.connection)
    except DatabaseError as error:
        answer = Answer(None, str(error))
    since = job.plan.since
    armed = (cue.due_at, max(since, job.last_due_at or since)) if cue.due_at else None
    last_run = job.last_due_at or timing.start_instant or since
    question = Question(url, trigger, timing, last_run, armed)
    return Errand(question, {}, now + trigger.timeout + LEASE, answer)


def _forget_armed(replaced: Sequence[Cue]) -> None:
    """`arm` only brings a job's next time forward, so the old answer must first leave it."""
    jobs = {c.job_id: c.job for c in replaced if c.due_at and c.due_at == c.job.next_due_at}
    others = Cue.objects.filter(job__in=sql.each(jobs)).exclude(kind=Cue.Kind.SQL)
    coming = defaultdict(list)
    for job_id, due_at in others.values_list("job", "due_at"):
        coming[job_id].append(due_at)
    for pk, job in jobs.items():
        by_clock = job.next_due_at and job.timing.next_after(job.next_due_at - TICK)
        job.next_due_at = min(filter(None, [by_clock, *coming[pk]]), default=None)
