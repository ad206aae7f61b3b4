from django.db import models

from scheduling.models.agents import AgentGroup
from scheduling.models.definition import Scope
from scheduling.models.operations import Operation, Revision


class Environment(models.Model):
    scope = Scope.ENVIRONMENT

    name = models.CharField(max_length=100, unique=True)
    deploys_on_save = models.BooleanField(default=False)
    agent_group = models.ForeignKey(AgentGroup, models.PROTECT, "environments")

    def __str__(self) -> str:
        return self.name


class Deployment(models.Model):
    """The revision of an operation that runs in an environment."""

    operation = models.ForeignKey(Operation, models.PROTECT, "deployments", db_index=False)
    environment = models.ForeignKey(Environment, models.PROTECT, "deployments")
    revision = models.ForeignKey(Revision, models.PROTECT, "+", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["operation", "environment"], name="one_deployment")
        ]
