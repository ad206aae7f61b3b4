"""Opens and closes tasks, many at a time."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.models import Membership, Task, User
from scheduling.specs.alerts import Assignees

# A project's further tasks in a minute are gathered under one.
MOST_PER_MINUTE = 10
_DIGEST = "digest"
_LINKS = ((Task.users.through, "user_id"), (Task.groups.through, "group_id"))


class Matter(NamedTuple):
    key: str
    title: str
    reason: str
    assignees: Sequence[Assignees] = ()
    project_id: int | None = None
    job_id: int | None = None
    run_id: int | None = None


class Desk:
    """Use it under the engine's lock."""

    def __init__(self, now: datetime) -> None:
        self._now = now
        # By key, in order: a matter to open or repeat, or the words to close it with.
        self._orders: dict[str, list[Matter | str]] = defaultdict(list)

    def open(self, matter: Matter) -> None:
        self._orders[matter.key].append(matter)

    def close(self, key: str, resolution: str) -> None:
        self._orders[key].append(resolution)

    def save(self) -> None:
        if not self._orders:
            return
        standing = {t.key: t for t in Task.objects.open().filter(key__in=sql.each(self._orders))}
        new: list[tuple[Task, Matter]] = []
        for key, orders in self._orders.items():
            task = standing.get(key)
            for order in orders:
                if isinstance(order, str):
                    if task:
                        task.resolved_at, task.resolution = self._now, order
                    task = None
                elif task:
                    task.count, task.last_at = task.count + 1, self._now
                    task.reason, task.run_id = order.reason, order.run_id
                else:
                    task = self._draft(order)
                    new.append((task, order))
        sql.save(list(standing.values()))
        self._gather([(task, matter) for task, matter in new if not task.resolved_at])
        _insert(new)
        close_empty_digests(self._now)
        announce(Topic.TASKS)

    def _draft(self, matter: Matter) -> Task:
        columns = {name: value for name, value in matter._asdict().items() if name != "assignees"}
        return Task(**columns, opened_at=self._now, last_at=self._now)

    def _gather(self, new: Sequence[tuple[Task, Matter]]) -> None:
        if not new:
            return
        recent = Task.objects.filter(opened_at__gt=self._now - timedelta(minutes=1))
        opened = defaultdict(int, recent.values_list("project").annotate(Count("pk")))
        floods: dict[str, list[tuple[Task, Matter]]] = defaultdict(list)
        for task, matter in new:
            opened[task.project_id] += 1
            if opened[task.project_id] > MOST_PER_MINUTE:
                people = sha256(repr(_names(matter)).encode()).hexdigest()
                floods[f"{_DIGEST} {task.project_id} {people}"].append((task, matter))
        digests = {t.key: t for t in Task.objects.open().filter(key__in=sql.each(floods))}
        title, reason = "Many things went wrong at once", "They are gathered in this one task."
        missing = [
            Matter(key, title, reason, parts[0][1].assignees, parts[0][1].project_id)
            for key, parts in floods.items()
            if key not in digests
        ]
        digests |= {matter.key: self._draft(matter) for matter in missing}
        for key, parts in floods.items():
            digest = digests[key]
            digest.count, digest.last_at = (
                len(parts) + (digest.count if digest.pk else 0),
                self._now,
            )
        sql.save([digest for digest in digests.values() if digest.pk])
        _insert([(digests[matter.key], matter) for matter in missing])
        for key, parts in floods.items():
            for task, _ in parts:
                task.digest_id = digests[key].pk


def close_empty_digests(now: datetime) -> None:
    digests = Task.objects.open().filter(key__startswith=_DIGEST)
    empty = digests.exclude(Exists(Task.objects.open().filter(digest=OuterRef("pk"))))
    empty.update(resolved_at=now, resolution="Every task in it has been resolved.")


def _names(matter: Matter) -> tuple[list[str], list[str]]:
    """Its users and its groups. One rule that is for everybody makes the task so."""
    if not all(each.users or each.groups for each in matter.assignees):
        return [], []
    return (
        sorted({name for each in matter.assignees for name in each.users}),
        sorted({name for each in matter.assignees for name in each.groups}),
    )


def _insert(new: Sequence[tuple[Task, Matter]]) -> None:
    """Who cannot see the project is passed over: with nobody left, the task is for everybody."""
    sql.save([task for task, _ in new])
    named = [(task, names) for task, matter in new if any(names := _names(matter))]
    if not named:
        return
    rows = User.objects.filter(is_active=True).values_list(
        "pk", "username", "is_superuser", "groups", "groups__name"
    )
    members = Membership.objects.filter(project__in=sql.each({t.project_id or 0 for t, _ in named}))
    admitted = {
        (project, user or colleague)
        for project, user, colleague in members.values_list("project", "user", "group__user")
    }

    @cache
    def audience(project_id: int | None) -> tuple[dict[str, int], dict[str, int]]:
        seeing = [row for row in rows if row[2] or (project_id, row[0]) in admitted]
        return {row[1]: row[0] for row in seeing}, {row[4]: row[3] for row in seeing}

    for side, (link, column) in enumerate(_LINKS):
        links = [
            {"task_id": task.pk, column: pk}
            for task, names in named
            for name in names[side]
            if (pk := audience(task.project_id)[side].get(name))
        ]
        sql.insert(link, links)
