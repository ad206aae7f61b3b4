from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q

from scheduling.models.groups import AgentGroup

HEARTBEAT = timedelta(seconds=10)


class AgentQuerySet(models.QuerySet["Agent"]):
    def in_service(self) -> "AgentQuerySet":
        return self.filter(revoked_at=None)

    def working(self, now: datetime) -> "AgentQuerySet":
        """Those that are there to take work."""
        alive = Process.objects.alive(now).values("agent")
        return self.filter(can_run_jobs=True, pk__in=alive)


class Agent(models.Model):
    """Never deleted or renamed: attempts point at it, and definitions name it."""

    class Kind(models.TextChoices):
        BUILT_IN = "built_in", "Built-in"
        PRIVATE = "private"
        # All the workers of a Celery queue, as one.
        FLEET = "fleet", "Celery fleet"

    name = models.CharField(max_length=200, unique=True)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.BUILT_IN)
    group = models.ForeignKey(AgentGroup, models.PROTECT, "agents")
    can_run_jobs = models.BooleanField(default=True)
    token_hash = models.CharField(max_length=64, default="", db_index=True)
    revoked_at = models.DateTimeField(null=True)

    # As it last said of itself. The identity is its folder's.
    identity = models.CharField(max_length=64, default="")
    host = models.CharField(max_length=255, default="")
    boot_id = models.CharField(max_length=64, default="")
    capacity = models.PositiveIntegerField(default=0)
    version = models.CharField(max_length=64, default="")
    timezone = models.CharField(max_length=64, default="")
    users = models.JSONField(default=list)

    # For a fleet: its broker's URL, sealed, and why that cannot be reached.
    broker = models.TextField(default="")
    queue = models.CharField(max_length=100, default="")
    problem = models.TextField(default="")

    objects = AgentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["identity"], condition=Q(kind="built_in"), name="one_agent_per_folder"
            )
        ]

    def __str__(self) -> str:
        return self.name


class ProcessQuerySet(models.QuerySet["Process"]):
    def alive(self, now: datetime) -> "ProcessQuerySet":
        return self.filter(stopped=False, seen_at__gt=now - 3 * HEARTBEAT)


class Process(models.Model):
    """A scheduler, agent or web process, as its heartbeat tells of it."""

    class Kind(models.TextChoices):
        SCHEDULER = "scheduler"
        AGENT = "agent"
        WEB = "web"
        # A private agent or a Celery fleet: it has no database.
        REMOTE = "remote"
        # A Celery worker, for as long as it has an attempt.
        WORKER = "worker"

    # For agents and workers, the `session` of their attempts.
    token = models.CharField(max_length=32, unique=True)
    kind = models.CharField(max_length=10, choices=Kind)
    agent = models.OneToOneField(Agent, models.CASCADE, null=True, related_name="process")
    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    started_at = models.DateTimeField()
    seen_at = models.DateTimeField()
    stopped = models.BooleanField(default=False)
    # Of a scheduler: how its internal jobs stand, and whether one that makes runs keeps failing.
    vitals = models.JSONField(default=dict, db_default={})
    stalled = models.BooleanField(default=False, db_default=False)

    objects = ProcessQuerySet.as_manager()
