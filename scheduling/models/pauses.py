from datetime import datetime

from django.db import models

from scheduling.models.definition import Scope


class PauseQuerySet(models.QuerySet["Pause"]):
    def during(self, start: datetime, end: datetime) -> "PauseQuerySet":
        """Those that cover some instant from `start` to `end`."""
        return self.filter(models.Q(ends_at=None) | models.Q(ends_at__gt=start), starts_at__lte=end)

    def active(self, now: datetime) -> "PauseQuerySet":
        return self.during(now, now)


class Pause(models.Model):
    """A span, its end excluded, in which a scope starts nothing by itself. Kept when ended."""

    scope = models.CharField(max_length=20, choices=Scope)
    target_id = models.BigIntegerField()
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField(null=True, db_index=True)
    by = models.CharField(max_length=200)
    reason = models.TextField(default="")

    objects = PauseQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["scope", "target_id"])]

    def covers(self, instant: datetime) -> bool:
        return self.starts_at <= instant and (self.ends_at is None or instant < self.ends_at)

    def __str__(self) -> str:
        until = f" until {self.ends_at:%Y-%m-%d %H:%M} UTC" if self.ends_at else ""
        reason = f" ({self.reason})" if self.reason else ""
        return f"the {self.scope} was switched off by {self.by}{until}{reason}"
