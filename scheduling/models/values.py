from django.db import models

from scheduling.models.environments import Environment
from scheduling.models.projects import Project
from scheduling.sealing import unseal


class ValueKind(models.TextChoices):
    VARIABLE = "variable"
    SECRET = "secret"
    CONNECTION = "connection"


class ProjectValue(models.Model):
    """A variable, a secret or a connection's URL. With no environment, it is for every one."""

    project = models.ForeignKey(Project, models.PROTECT, "stored_values")
    environment = models.ForeignKey(Environment, models.PROTECT, "+", null=True, db_index=False)
    kind = models.CharField(max_length=10, choices=ValueKind)
    name = models.CharField(max_length=100)
    # Encrypted, unless it is a variable's.
    text = models.TextField()
    changed_at = models.DateTimeField()
    changed_by = models.CharField(max_length=200)
    # Otherwise it may not lead to a private address.
    by_administrator = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind", "name", "environment"], name="one_own_value"
            ),
            models.UniqueConstraint(
                fields=["project", "kind", "name"],
                condition=models.Q(environment=None),
                name="one_shared_value",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.name} in {self.environment}" if self.environment else self.name

    @property
    def is_sealed(self) -> bool:
        return self.kind != ValueKind.VARIABLE

    def reveal(self) -> str:
        """Raises `Unreadable`."""
        return unseal(self.text) if self.is_sealed else self.text
