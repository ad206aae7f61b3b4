"""Accounts and groups that are kept somewhere else: in a directory, or by an OIDC provider."""

from django.contrib.auth.models import Group
from django.db import models

from scheduling.models.organisation import User


class Directory(models.Model):
    """Where passwords are checked, as the last sync that was applied had it."""

    name = models.CharField(max_length=100, unique=True)
    url = models.TextField()
    authority = models.TextField(default="")
    # Which attempt and step that was and what it was told, for an agent that asks again.
    last_step = models.CharField(max_length=50, default="")
    last_summary = models.TextField(default="")


class Identity(models.Model):
    user = models.OneToOneField(User, models.CASCADE, related_name="identity")
    directory = models.ForeignKey(Directory, models.PROTECT, "identities", null=True)
    # The provider, or blank for a directory's. A subject outlives any change of name.
    issuer = models.CharField(max_length=500, default="")
    subject = models.CharField(max_length=255)
    dn = models.TextField(default="")
    # A sync reactivates only those whom a sync deactivated.
    deactivated_by_sync = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["directory", "subject"], name="one_account_per_entry"),
            models.UniqueConstraint(
                fields=["issuer", "subject"],
                condition=models.Q(directory=None),
                name="one_account_per_subject",
            ),
        ]


class DirectoryGroup(models.Model):
    group = models.OneToOneField(Group, models.CASCADE, related_name="synced")
    directory = models.ForeignKey(Directory, models.PROTECT, "groups", db_index=False)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["directory", "subject"], name="one_group_per_entry")
        ]
