from django.db import models


class Tally(models.Model):
    """A count of ended runs that only grows, whatever is pruned."""

    # Zero for a count over all projects.
    project_id = models.BigIntegerField()
    name = models.CharField(max_length=40)
    value = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project_id", "name"], name="one_tally")]
