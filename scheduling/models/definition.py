"""What projects and the things in them have in common."""

from typing import ClassVar, Self, TypeVar

from django.db import models

from scheduling.specs.named import Named

D = TypeVar("D", bound="Definition")


class Scope(models.TextChoices):
    PROJECT = "project"
    OPERATION = "operation"
    SCHEDULE = "schedule"
    JOB = "job"
    CALENDAR = "calendar"
    CONNECTION = "connection"
    ENVIRONMENT = "environment"
    QUEUE = "queue"
    AGENT_GROUP = "agent_group", "Agent group"
    EVERYTHING = "everything"


class NotDeleted(models.Manager[D]):
    def get_queryset(self) -> models.QuerySet[D]:
        return super().get_queryset().filter(deleted_at=None)


class Definition(models.Model):
    """Deleting only marks the row, so that history keeps its links and names at no cost."""

    scope: ClassVar[Scope]

    name = models.CharField(max_length=100)
    description = models.TextField(default="")
    # A spec as JSON text: PostgreSQL's jsonb would lose the order of keys.
    definition = models.TextField()
    deleted_at = models.DateTimeField(null=True)

    objects: ClassVar[NotDeleted[Self]] = NotDeleted()
    with_deleted: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def spec(self) -> Named:
        raise NotImplementedError


def unique_name(*within: str) -> models.UniqueConstraint:
    return models.UniqueConstraint(
        fields=[*within, "name"], condition=models.Q(deleted_at=None), name="unique_%(class)s_name"
    )
