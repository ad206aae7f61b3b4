from django.db import models

from scheduling.models.definition import Scope
from scheduling.models.projects import ProjectPart
from scheduling.shapes import stored
from scheduling.specs import OperationSpec


class Operation(ProjectPart):
    scope = Scope.OPERATION

    revision_number = models.PositiveIntegerField(default=0)
    # Copied from the spec, for pruning to filter on.
    keep_runs = models.DurationField(null=True)
    keep_logs = models.DurationField(null=True)

    @property
    def spec(self) -> OperationSpec:
        return stored(OperationSpec, self.definition)


class Revision(models.Model):
    """An operation as one save left it. Never changed."""

    operation = models.ForeignKey(Operation, models.PROTECT, "revisions", db_index=False)
    number = models.PositiveIntegerField()
    definition = models.TextField()
    # Copied from the spec, so that planning and admission need not parse it.
    overlap = models.CharField(max_length=10)
    starting_deadline = models.DurationField(null=True)
    queue = models.CharField(max_length=100, null=True)  # noqa: DJ001
    priority = models.SmallIntegerField(default=0)
    # A `Placement` as JSON, or blank.
    placement = models.TextField(default="")
    # A `Retry` as JSON, or blank.
    retry = models.TextField(default="")
    # The ids of the operations that its steps name, so that renaming one breaks nothing deployed.
    children = models.JSONField(default=dict)
    by_administrator = models.BooleanField()
    created_at = models.DateTimeField()
    created_by = models.CharField(max_length=200)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["operation", "number"], name="unique_revision_number")
        ]

    @property
    def spec(self) -> OperationSpec:
        return stored(OperationSpec, self.definition)
