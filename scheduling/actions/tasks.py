"""What people do with tasks: a project's operators, and those whom a task names."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db.models import Exists, OuterRef, Q

from scheduling import clock
from scheduling.actions.actor import Actor
from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.alerts.desk import close_empty_digests
from scheduling.models import Role, Task, TaskComment
from scheduling.models.tasks import TaskQuerySet
from scheduling.shapes import Description, Invalid, Spec


class Remark(Spec):
    comment: Description


def inbox_of(actor: Actor) -> TaskQuerySet:
    assert actor.user is not None
    return actor.visible(Task.objects.inbox_of(actor.user))


def on_shelf(shelf: str, actor: Actor) -> TaskQuerySet:
    """`mine`, `open` or `resolved`."""
    if shelf == "mine":
        return inbox_of(actor)
    seen = actor.visible(Task.objects.all())
    return seen.open().filter(digest=None) if shelf == "open" else seen.exclude(resolved_at=None)


def take_task(task: Task, *, by: Actor) -> None:
    """It leaves the others' inboxes. `task` is as the person saw it: of two at once, one wins."""
    with _handling([task.pk], by) as (tasks, now):
        if not tasks.open().filter(taken_by=task.taken_by_id).update(taken_by=by.user):
            raise Invalid.at(message="Somebody has just taken or resolved this task.")
        task.comments.create(at=now, by=by.name, text="Took this task.")


def release_task(task: Task, *, by: Actor) -> None:
    with _handling([task.pk], by) as (tasks, now):
        if tasks.open().filter(taken_by__isnull=False).update(taken_by=None):
            task.comments.create(at=now, by=by.name, text="Gave this task back.")


def comment_on_task(task: Task, text: str, *, by: Actor) -> None:
    if not (text := Remark.parse({"comment": text}).comment):
        raise Invalid.at("comment", message="Write the comment first.")
    with _handling([task.pk], by) as (_, now):
        TaskComment.objects.create(task=task, at=now, by=by.name, text=text)


def resolve_tasks(task_ids: Collection[int], *, by: Actor) -> int:
    """With the tasks gathered in them. A trouble that repeats afterwards opens a new task."""
    with _handling(task_ids, by) as (tasks, now):
        ids = sql.each(list(tasks.open().values_list("pk", flat=True)))
        reached = Task.objects.open().filter(Q(pk__in=ids) | Q(digest__in=ids))
        resolved = reached.update(resolved_at=now, resolution=f"Resolved by {by.name}.")
        close_empty_digests(now)
    return resolved


@contextmanager
def _handling(task_ids: Collection[int], by: Actor) -> Iterator[tuple[TaskQuerySet, datetime]]:
    tasks = Task.objects.filter(pk__in=sql.each(task_ids))
    named = tasks.naming(by.user) if by.user and by.highest >= Role.OPERATOR else tasks.none()
    is_named = Exists(named.filter(pk=OuterRef("pk")))
    for project_id, is_theirs in tasks.values_list("project", is_named).distinct():
        by.require(Role.VIEWER if is_theirs else Role.OPERATOR, project_id)
    with sql.engine_lock():
        yield tasks, clock.now()
        announce(Topic.TASKS)
