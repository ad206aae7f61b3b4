"""A proposal's changes as lines that a person can read."""

import json
from collections.abc import Iterator, Sequence
from difflib import unified_diff
from typing import Any, NamedTuple

from scheduling.engine import sql
from scheduling.files.writing import as_yaml
from scheduling.models import Calendar, Job, Operation, Project, Revision, Schedule
from scheduling.recurrence import Recurrence
from scheduling.releases.proposals import JobChange, OperationChange
from scheduling.releases.setups import Setup
from scheduling.shapes import stored


class Line(NamedTuple):
    # "+", "-" or a space.
    sign: str
    text: str


class Diff(NamedTuple):
    thing: Operation | Job
    verdict: str
    lines: list[Line]
    jobs: Sequence["Diff"] = ()


def diffs(project: Project, changes: Sequence[OperationChange]) -> list[Diff]:
    """Three queries, however many changes there are."""
    ids = {pk for change in changes for pk in (change.before, change.after) if pk}
    revisions = {each.pk: each for each in Revision.objects.filter(pk__in=sql.each(ids))}
    jobs = _JobDiffs(project)
    found = []
    for change in changes:
        before, after = (revisions[pk] if pk else None for pk in (change.before, change.after))
        sides = (json.loads(each.definition) if each else None for each in (before, after))
        lines = lines_between(*sides) if change.is_revised else []
        own = [jobs.of(each) for each in change.jobs]
        found.append(Diff(change.operation, _verdict(before, after), lines, own))
    return found


def diffs_as_text(found: Sequence[Diff]) -> Iterator[str]:
    for diff in found:
        yield f"{diff.thing.scope} {diff.thing}: {diff.verdict}"
        yield from (f"  {sign} {text}" for sign, text in diff.lines)
        yield from diffs_as_text(diff.jobs)


def _verdict(before: Revision | None, after: Revision | None) -> str:
    if before and after:
        step = "stays" if before == after else f"to {after.number}"
        return f"revision {before.number} {step}"
    return f"new here, at revision {after.number}" if after else "no longer deployed"


class _JobDiffs:
    """Many jobs change in the same way when their schedule does, and share their lines."""

    def __init__(self, project: Project) -> None:
        self._schedules, self._calendars = (
            dict(kind.with_deleted.filter(project=project).values_list("pk", "name"))
            for kind in (Schedule, Calendar)
        )
        self._made: dict[tuple[Setup | None, Setup | None], list[Line]] = {}

    def of(self, change: JobChange) -> Diff:
        job, before, after = change
        if (before, after) not in self._made:
            self._made[before, after] = lines_between(self._plain(before), self._plain(after))
        if before and after:
            verdict = "set aside, and brought back" if job.problem else "changed"
        else:
            verdict = "new here" if after else "no longer deployed"
        return Diff(job, verdict, self._made[before, after])

    def _plain(self, setup: Setup | None) -> dict[str, Any] | None:
        if setup is None:
            return None
        times = {"runs": "Cannot be read"}
        if setup.recurrence:
            recurrence = stored(Recurrence, setup.recurrence)
            times = {"runs": recurrence.describe(), **recurrence.dump()}
        facts = {
            "schedule": setup.schedule_id and self._schedules[setup.schedule_id],
            **times,
            "timezone": setup.timezone,
            "calendar": setup.calendar_id and self._calendars[setup.calendar_id],
            "intervals_count_from": setup.anchor and f"{setup.anchor:%Y-%m-%d %H:%M:%S} UTC",
        }
        return {**{key: fact for key, fact in facts.items() if fact}, **json.loads(setup.request)}


def lines_between(before: object, after: object) -> list[Line]:
    old, new = (as_yaml(side).splitlines() if side else [] for side in (before, after))
    # Past the two file headers and the first hunk's.
    body = list(unified_diff(old, new, lineterm=""))[3:]
    return [Line(" ", "…") if line[0] == "@" else Line(line[0], line[1:]) for line in body]
