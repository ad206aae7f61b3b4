from django.db import models

from scheduling.models.definition import Definition, Scope, unique_name
from scheduling.shapes import stored
from scheduling.specs import ProjectSpec


class Project(Definition):
    scope = Scope.PROJECT

    # Copied from the spec, for pruning to filter on.
    keep_runs = models.DurationField(null=True)
    keep_logs = models.DurationField(null=True)
    # Likewise, for admission.
    queue = models.CharField(max_length=100, null=True)  # noqa: DJ001

    class Meta:
        constraints = [unique_name()]

    @property
    def spec(self) -> ProjectSpec:
        return stored(ProjectSpec, self.definition)


class ProjectPart(Definition):
    project = models.ForeignKey(Project, models.PROTECT, related_name="%(class)ss")

    class Meta:
        abstract = True
        constraints = [unique_name("project")]
