from django.db import models

from scheduling.models.definition import Definition, Scope, unique_name
from scheduling.models.groups import AgentGroup
from scheduling.models.operations import Operation, Revision
from scheduling.models.projects import Project
from scheduling.specs.environment import EnvironmentSpec
from scheduling.specs.job import DEFAULT_ENVIRONMENT


class Environment(Definition):
    scope = Scope.ENVIRONMENT

    # Its columns hold all of its spec.
    definition = None  # type: ignore[assignment]
    deploys_on_save = models.BooleanField(default=False)
    agent_group = models.ForeignKey(AgentGroup, models.PROTECT, "environments")

    class Meta:
        constraints = [unique_name()]

    @property
    def spec(self) -> EnvironmentSpec:
        deploy = "on_save" if self.deploys_on_save else "manual"
        return EnvironmentSpec(
            name=self.name,
            description=self.description,
            deploy=deploy,
            agent_group=self.agent_group.name,
        )

    @property
    def is_default(self) -> bool:
        return self.name == DEFAULT_ENVIRONMENT


class Deployment(models.Model):
    """The revision of an operation that runs in an environment."""

    operation = models.ForeignKey(Operation, models.PROTECT, "deployments", db_index=False)
    environment = models.ForeignKey(Environment, models.PROTECT, "deployments")
    revision = models.ForeignKey(Revision, models.PROTECT, "+", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["operation", "environment"], name="one_deployment")
        ]

    @classmethod
    def of_job(cls) -> models.QuerySet["Deployment"]:
        """For use inside a query of jobs."""
        operation, environment = models.OuterRef("operation"), models.OuterRef("environment")
        return cls.objects.filter(operation=operation, environment=environment)


class Release(models.Model):
    """All that a project ran in an environment after one deployment by hand. Never changed."""

    project = models.ForeignKey(Project, models.PROTECT, "releases", db_index=False)
    environment = models.ForeignKey(Environment, models.PROTECT, "releases", db_index=False)
    number = models.PositiveIntegerField()
    # Where rolling back leads. A rollback takes its target's, so the next one goes further back.
    previous_number = models.PositiveIntegerField(null=True)
    summary = models.TextField()
    # A `Contents` as JSON.
    contents = models.TextField()
    created_at = models.DateTimeField()
    created_by = models.CharField(max_length=200)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "environment", "number"], name="unique_release_number"
            )
        ]

    def __str__(self) -> str:
        return f"release {self.number} in {self.environment}"
