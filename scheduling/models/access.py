from django.contrib.auth.models import Group
from django.db import models
from django.db.models import Q

from scheduling.models.environments import Environment
from scheduling.models.organisation import User
from scheduling.models.projects import Project


class Role(models.IntegerChoices):
    """Each includes those before it. No membership gives the last: superusers have it."""

    VIEWER = 1
    OPERATOR = 2
    EDITOR = 3
    OWNER = 4
    ADMINISTRATOR = 5


class Membership(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, "memberships", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, "memberships", null=True)
    group = models.ForeignKey(Group, models.CASCADE, "memberships", null=True)
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "user"], name="one_role_per_user"),
            models.UniqueConstraint(fields=["project", "group"], name="one_role_per_group"),
            models.CheckConstraint(
                condition=Q(user=None) ^ Q(group=None), name="member_is_user_or_group"
            ),
            models.CheckConstraint(condition=Q(role__lte=Role.OWNER), name="role_of_a_member"),
        ]

    @property
    def key(self) -> str:
        return f"user:{self.user_id}" if self.user_id else f"group:{self.group_id}"

    @property
    def name(self) -> str:
        return str(self.user or self.group)


class Trust(models.Model):
    """An administrator's leave for a project's editors to run code on the built-in agent."""

    project = models.OneToOneField(Project, models.PROTECT, related_name="trust")
    at = models.DateTimeField()
    by = models.CharField(max_length=200)


class Restriction(models.Model):
    """In this environment, only administrators and these people may do the deed."""

    class Deed(models.TextChoices):
        DEPLOY = "deploy", "deploy to"
        VALUES = "values", "change the variables, secrets and connections of"

    environment = models.ForeignKey(Environment, models.CASCADE, "restrictions", db_index=False)
    deed = models.CharField(max_length=10, choices=Deed)
    users = models.ManyToManyField(User, related_name="+")
    groups = models.ManyToManyField(Group, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["environment", "deed"], name="one_restriction")
        ]
