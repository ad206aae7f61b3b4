from django.db import models
from django.db.models import Q

from scheduling.models.environments import Environment
from scheduling.models.projects import Project


class Queue(models.Model):
    """A line of runs. A shared one has no project and no environment."""

    name = models.CharField(max_length=100)
    project = models.ForeignKey(Project, models.PROTECT, "queues", null=True, db_index=False)
    environment = models.ForeignKey(
        Environment, models.PROTECT, "queues", null=True, db_index=False
    )
    width = models.PositiveIntegerField(default=1)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "environment", "name"], name="one_queue"),
            models.UniqueConstraint(
                fields=["name"], condition=Q(project=None), name="one_shared_queue"
            ),
        ]

    def __str__(self) -> str:
        return self.name
