from django.db import models

from scheduling.models.environments import Environment
from scheduling.models.operations import Operation


class Mark(models.Model):
    """How far an operation's data has been loaded in an environment."""

    operation = models.ForeignKey(Operation, models.PROTECT, "marks", db_index=False)
    environment = models.ForeignKey(Environment, models.CASCADE, "+", db_index=False)
    at = models.DateTimeField()
    # Such as "run 812", or a person's name.
    set_by = models.CharField(max_length=200)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["operation", "environment"], name="one_mark")
        ]
