from django.db import models
from django.db.models import Q

from scheduling.models.environments import Environment
from scheduling.models.projects import Project


class QueueQuerySet(models.QuerySet["Queue"]):
    def standing(self) -> "QueueQuerySet":
        """Less those of a deleted project or environment, which stay for history's sake."""
        return self.filter(project__deleted_at=None, environment__deleted_at=None)


class Queue(models.Model):
    """A line of runs. A shared one has no project and no environment."""

    name = models.CharField(max_length=100)
    project = models.ForeignKey(Project, models.PROTECT, "queues", null=True, db_index=False)
    environment = models.ForeignKey(
        Environment, models.PROTECT, "queues", null=True, db_index=False
    )
    width = models.PositiveIntegerField(default=1)

    objects = QueueQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "environment", "name"], name="one_queue"),
            models.UniqueConstraint(
                fields=["name"], condition=Q(project=None), name="one_shared_queue"
            ),
        ]

    def __str__(self) -> str:
        return self.name
