from collections.abc import Iterator
from copy import copy
from datetime import datetime

from django.db import models

from scheduling.models.definition import Scope
from scheduling.recurrence import Timing
from scheduling.shapes import stored
from scheduling.specs.pauses import WindowSpec


class PauseQuerySet(models.QuerySet["Pause"]):
    def unended(self, now: datetime) -> "PauseQuerySet":
        return self.filter(models.Q(ends_at=None) | models.Q(ends_at__gt=now))

    def during(self, start: datetime, end: datetime) -> "PauseQuerySet":
        """Those in force at some instant from `start` to `end`. A window may have been shut."""
        return self.unended(start).filter(starts_at__lte=end).exclude(kind=Pause.Kind.ONE_TIME)

    def active(self, now: datetime) -> "PauseQuerySet":
        """The toggles that are off."""
        return self.during(now, now).filter(kind=Pause.Kind.TOGGLE)

    def windows(self, now: datetime) -> "PauseQuerySet":
        return self.unended(now).filter(kind=Pause.Kind.WINDOW)

    def one_times(self, now: datetime) -> "PauseQuerySet":
        """The skips and moves that still bear on a time to come."""
        coming = models.Q(starts_at__gt=now) | models.Q(moved_to__gt=now)
        return self.filter(coming, kind=Pause.Kind.ONE_TIME).order_by("starts_at")


class Pause(models.Model):
    """A span, its end excluded, in which a scope starts nothing by itself.

    Only its end ever changes, so the rows say what was in force at any past time.
    """

    class Kind(models.TextChoices):
        TOGGLE = "toggle"
        # Within its span, it covers only its openings.
        WINDOW = "window"
        # It covers the one instant that it starts at. The job's plan leaves that time out.
        ONE_TIME = "one_time"

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.TOGGLE.value)
    scope = models.CharField(max_length=20, choices=Scope)
    target_id = models.BigIntegerField()
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField(null=True, db_index=True)
    by = models.CharField(max_length=200)
    reason = models.TextField(default="")
    # Whether what falls due waits for the end, instead of being skipped.
    holds = models.BooleanField(default=False)

    # Of a window: a `WindowSpec` and its `Timing` as JSON, and the project whose file lists it.
    name = models.CharField(max_length=100, default="")
    definition = models.TextField(default="")
    timing_json = models.TextField(default="")
    project_id = models.BigIntegerField(null=True)

    moved_to = models.DateTimeField(null=True)

    objects = PauseQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["scope", "target_id"]),
            models.Index(fields=["kind", "ends_at"]),
        ]

    @property
    def is_freeze(self) -> bool:
        return self.scope == Scope.EVERYTHING

    @property
    def spec(self) -> WindowSpec:
        return stored(WindowSpec, self.definition)

    @property
    def timing(self) -> Timing:
        return stored(Timing, self.timing_json)

    def spans(self, after: datetime) -> Iterator["Pause"]:
        """Itself, or for a window a copy for each opening that ends later than `after`."""
        if self.kind != Pause.Kind.WINDOW:
            yield self
            return
        duration = self.spec.duration
        for start in self.timing.times(max(after, self.starts_at) - duration):
            opening = copy(self)
            opening.starts_at = max(start, self.starts_at)
            opening.ends_at = min(filter(None, [start + duration, self.ends_at]))
            if opening.ends_at <= max(opening.starts_at, after):
                return
            yield opening

    def covers(self, instant: datetime) -> bool:
        """Ask it of one of `spans`."""
        return self.starts_at <= instant and (self.ends_at is None or instant < self.ends_at)

    def __str__(self) -> str:
        reason = f" ({self.reason})" if self.reason else ""
        if self.kind == Pause.Kind.ONE_TIME:
            deed = f"moved to {self.moved_to:%Y-%m-%d %H:%M} UTC" if self.moved_to else "skipped"
            return f"this time was {deed} by {self.by}{reason}"
        until = f" until {self.ends_at:%Y-%m-%d %H:%M} UTC" if self.ends_at else ""
        if self.kind == Pause.Kind.WINDOW:
            return f"the maintenance window “{self.name}” was open{until}{reason}"
        if self.is_freeze:
            return f"everything was frozen by {self.by}{until}{reason}"
        return f"the {Scope(self.scope).label.lower()} was switched off by {self.by}{until}{reason}"
