from django.db import models

from scheduling.models.jobs import Job


class Gathering(models.Model):
    """A job's wait for several operations to succeed for one business date."""

    job = models.ForeignKey(Job, models.PROTECT, "gatherings", db_index=False)
    business_date = models.DateField()
    timezone = models.CharField(max_length=64)
    # The ids of the operations that have succeeded, with spaces between.
    succeeded = models.TextField()
    # `Inputs` as JSON, for the run to inherit.
    inputs = models.TextField()
    until = models.DateTimeField(db_index=True)
    # Kept when closed, so that a date starts the job once.
    is_open = models.BooleanField(default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["job", "business_date"], name="one_gathering")
        ]
        indexes = [
            models.Index(fields=["is_open", "until"], name="open_gatherings"),
        ]
