from datetime import datetime, timedelta

from django.db import models

from scheduling.models.groups import AgentGroup

HEARTBEAT = timedelta(seconds=10)


class Agent(models.Model):
    identity = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=200)
    group = models.ForeignKey(AgentGroup, models.PROTECT, "agents")
    capacity = models.PositiveIntegerField()
    boot_id = models.CharField(max_length=64, default="")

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

    token = models.CharField(max_length=32, unique=True)
    kind = models.CharField(max_length=10, choices=Kind)
    agent = models.OneToOneField(Agent, models.CASCADE, null=True, related_name="process")
    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    started_at = models.DateTimeField()
    seen_at = models.DateTimeField()
    stopped = models.BooleanField(default=False)

    objects = ProcessQuerySet.as_manager()
