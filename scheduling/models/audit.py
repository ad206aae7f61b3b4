from django.db import models

from scheduling.models.projects import Project


class AuditEntry(models.Model):
    at = models.DateTimeField()
    actor = models.CharField(max_length=200)
    via = models.CharField(max_length=20)
    action = models.CharField(max_length=20)
    project = models.ForeignKey(Project, models.PROTECT, "+", null=True)
    # Of a run or a job, so that it is in their history too.
    operation_id = models.BigIntegerField(null=True, db_index=True)
    job_id = models.BigIntegerField(null=True, db_index=True)
    # The model's name, and the word for it that people see.
    target_model = models.CharField(max_length=40)
    target_kind = models.CharField(max_length=20)
    target_id = models.BigIntegerField()
    target_name = models.CharField(max_length=200)
    # JSON text, blank where there was nothing.
    before = models.TextField(default="")
    after = models.TextField(default="")

    class Meta:
        indexes = [models.Index(fields=["target_model", "target_id"])]
