from django.contrib.auth.models import Group
from django.db import models
from django.db.models import Exists, OuterRef, Q

from scheduling.models.jobs import Job
from scheduling.models.organisation import User
from scheduling.models.projects import Project


class TaskQuerySet(models.QuerySet["Task"]):
    def open(self) -> "TaskQuerySet":
        return self.filter(resolved_at=None)

    def naming(self, user: User) -> "TaskQuerySet":
        """Assigned to them, or to a group of theirs."""
        return self.filter(_assigned({"user": user}, {"group__user": user}))

    def inbox_of(self, user: User) -> "TaskQuerySet":
        theirs = _assigned({"user": user}, {"group__user": user}) | ~_assigned({}, {})
        return self.open().filter(Q(taken_by=user) | Q(theirs, taken_by=None, digest=None))


def _assigned(users: dict[str, User], groups: dict[str, User]) -> Q:
    return Q(Exists(Task.users.through.objects.filter(task=OuterRef("pk"), **users))) | Q(
        Exists(Task.groups.through.objects.filter(task=OuterRef("pk"), **groups))
    )


class Task(models.Model):
    # Names its trouble, so that repeats find it.
    key = models.CharField(max_length=320)
    title = models.TextField()
    project = models.ForeignKey(Project, models.PROTECT, "tasks", null=True)
    job = models.ForeignKey(Job, models.PROTECT, "tasks", null=True)
    # Of the latest repeat. The run may have been pruned since.
    reason = models.TextField()
    run_id = models.BigIntegerField(null=True)
    count = models.PositiveIntegerField(default=1)
    opened_at = models.DateTimeField(db_index=True)
    last_at = models.DateTimeField()
    # The task that stands for it in the inbox, if it came in a flood.
    digest = models.ForeignKey("Task", models.SET_NULL, "parts", null=True)

    users = models.ManyToManyField(User, related_name="+")
    groups = models.ManyToManyField(Group, related_name="+")
    taken_by = models.ForeignKey(User, models.SET_NULL, "+", null=True)
    resolved_at = models.DateTimeField(null=True, db_index=True)
    resolution = models.TextField(default="")

    objects = TaskQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["key"], condition=Q(resolved_at=None), name="one_open_task"
            )
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def name(self) -> str:
        """What lists call a row."""
        return self.title


class TaskComment(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, "comments")
    at = models.DateTimeField()
    by = models.CharField(max_length=200)
    text = models.TextField()
