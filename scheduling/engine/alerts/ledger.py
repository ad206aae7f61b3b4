"""Keeps the troubles of some subjects, so that each address hears of each trouble once."""

from collections.abc import Collection, Sequence
from datetime import datetime

from scheduling.engine import sql
from scheduling.engine.alerts import outbox
from scheduling.engine.alerts.desk import Desk, Matter
from scheduling.engine.alerts.subjects import Subject, read_profiles
from scheduling.models import Message, Trouble
from scheduling.specs.alerts import AlertRule, Assignees

Kind = Trouble.Kind
Tone = Message.Tone

_GRAVE = (Kind.FAILING, Kind.SILENT, Kind.OVERDUE, Kind.SET_ASIDE)
# Stands among the addresses that have been told.
_TASK = "task"


class Ledger:
    """Works in memory. Make one under the engine's lock if you mean to `save` it."""

    def __init__(self, subjects: Collection[Subject], now: datetime) -> None:
        self.profiles = read_profiles(subjects)
        self._now = now
        self._troubles: dict[str, dict[str, Trouble]] = {each.key: {} for each in subjects}
        for trouble in Trouble.objects.filter(subject__in=sql.each(self._troubles)):
            self._troubles[trouble.subject][trouble.kind] = trouble
        self._changed: dict[tuple[str, str], Trouble] = {}
        self._mended: list[int] = []
        self._messages: list[sql.Row] = []
        self._desk = Desk(now)

    @property
    def has_news(self) -> bool:
        return bool(self._changed or self._mended)

    def streak(self, subject: Subject, kind: Kind) -> int:
        trouble = self._troubles[subject.key].get(kind)
        return trouble.count if trouble else 0

    def report(
        self,
        subject: Subject,
        kind: Kind,
        rules: Sequence[AlertRule],
        reason: str,
        run_id: int | None,
        *,
        ongoing: bool = False,
        afresh: bool = False,
    ) -> None:
        """Counts a run towards a trouble, and tells those among `rules` who have not heard of it.

        An `ongoing` trouble is reported again for as long as it lasts, and each run counts once.
        `afresh` tells even those who have heard.
        """
        trouble = self._troubles[subject.key].get(kind) or Trouble(
            subject=subject.key,
            kind=kind,
            project_id=subject.project_id,
            operation_id=subject.operation_id,
            job_id=subject.job_id,
        )
        counts = not (ongoing and trouble.count and (run_id or 0) <= (trouble.run_id or 0))
        told = set(trouble.told.splitlines())
        untold = _addresses(rules) - (set() if afresh else told)
        assignees = [rule.task for rule in rules if rule.task is not None]
        wants_task = bool(assignees) and (counts or _TASK not in told)
        if not (counts or untold or wants_task):
            return
        if counts:
            trouble.count, trouble.run_id, trouble.last_at = trouble.count + 1, run_id, self._now
            trouble.acknowledged_by = ""
        trouble.told = "\n".join(sorted(told | untold | ({_TASK} if wants_task else set())))
        self._troubles[subject.key][kind] = self._changed[subject.key, kind] = trouble
        title = f"{self.profiles[subject].name} {kind.label}"
        tone = Tone.FAILURE if kind in _GRAVE else Tone.WARNING
        self._write(subject, untold, tone, title, reason, run_id)
        if wants_task:
            self._assign(subject, kind, assignees, title, reason, run_id)

    def succeed(self, subject: Subject, run_id: int) -> None:
        """Mends every trouble but those that a later run has had."""
        mended = [
            trouble
            for trouble in self._troubles[subject.key].values()
            if trouble.kind in (Kind.SKIPPING, Kind.MISSED)
            or (trouble.run_id and trouble.run_id <= run_id)
        ]
        name, policy = self.profiles[subject]
        if not (mended or policy.on("success")):
            return
        reason = f"Run {run_id} succeeded."
        for trouble in mended:
            self.mend(subject, Kind(trouble.kind), reason)
        recovery = policy.on("recovery") if any(trouble.told for trouble in mended) else []
        heard: set[str] = set()
        for event, rules, verb in (
            ("recovery", recovery, "has recovered"),
            ("success", policy.on("success"), "succeeded"),
        ):
            addresses = _addresses(rules) - heard
            heard |= addresses
            self._write(subject, addresses, Tone.SUCCESS, f"{name} {verb}", reason, run_id)
            # On recovery, a rule that also names troubles only closes the task that it opened.
            asked = [rule for rule in rules if event == "success" or rule.events == {event}]
            if assignees := [rule.task for rule in asked if rule.task is not None]:
                self._assign(subject, event, assignees, f"{name} {verb}", reason, run_id)

    def mend(self, subject: Subject, kind: Kind, resolution: str) -> None:
        if trouble := self._troubles[subject.key].pop(kind, None):
            self._changed.pop((subject.key, kind), None)
            self._mended += [trouble.pk] if trouble.pk else []
            self._desk.close(f"{subject.key} {kind}", resolution)

    def save(self) -> None:
        Trouble.objects.filter(pk__in=sql.each(self._mended)).delete()
        sql.save(list(self._changed.values()))
        outbox.post(self._messages, self._now)
        self._desk.save()

    def _write(
        self,
        subject: Subject,
        addresses: Collection[str],
        tone: Tone,
        title: str,
        reason: str,
        run_id: int | None,
    ) -> None:
        path = f"/runs/{run_id}/" if run_id else f"/jobs/{subject.job_id}/"
        facts = {"tone": tone, "title": title, "reason": reason, "path": path, "run_id": run_id}
        self._messages += [{"address": address, **facts} for address in sorted(addresses)]

    def _assign(
        self,
        subject: Subject,
        kind: str,
        assignees: Sequence[Assignees],
        title: str,
        reason: str,
        run_id: int | None,
    ) -> None:
        place = subject.project_id, subject.job_id, run_id
        self._desk.open(Matter(f"{subject.key} {kind}", title, reason, assignees, *place))


def _addresses(rules: Sequence[AlertRule]) -> set[str]:
    return {address for rule in rules for address in rule.addresses}
