"""Secrets that let a program act for a person. Only their hashes are stored."""

from datetime import datetime

from django.db import models

from scheduling.models.access import Role


class TokenQuerySet(models.QuerySet["Token"]):
    def in_force(self, now: datetime) -> "TokenQuerySet":
        return self.filter(user__is_active=True).exclude(expires_at__lte=now)


class Token(models.Model):
    """It never gives more than its user has at the time. Revoking deletes it."""

    class Kind(models.TextChoices):
        API = "api", "API token"
        TRIGGER = "trigger", "trigger URL"
        FEED = "feed", "calendar feed"

    kind = models.CharField(max_length=10, choices=Kind.choices)
    user = models.ForeignKey("User", models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    highest = models.PositiveSmallIntegerField(choices=Role.choices)
    # Ids. Null stands for all of the user's projects, now and later.
    only_projects = models.JSONField(null=True)
    # What a feed shows, or a trigger URL starts.
    project = models.ForeignKey("Project", models.CASCADE, null=True, related_name="tokens")
    operation = models.ForeignKey("Operation", models.CASCADE, null=True, related_name="tokens")
    environment = models.ForeignKey("Environment", models.CASCADE, null=True, related_name="+")
    profile = models.CharField(max_length=100, default="")
    created_at = models.DateTimeField()
    expires_at = models.DateTimeField(null=True)
    used_at = models.DateTimeField(null=True)

    objects = TokenQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name


class Receipt(models.Model):
    """The runs that a request with an idempotency key started."""

    token = models.ForeignKey(Token, models.CASCADE, related_name="receipts")
    key = models.CharField(max_length=200)
    request_digest = models.CharField(max_length=64)
    run_ids = models.JSONField()
    created_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["token", "key"], name="one_receipt_per_key")]
