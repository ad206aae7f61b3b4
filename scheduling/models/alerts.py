"""What is wrong now, where messages can go, and the outbox."""

from django.db import models
from django.db.models import Q

from scheduling.models.jobs import Job
from scheduling.models.operations import Operation
from scheduling.models.projects import Project


class Trouble(models.Model):
    """One thing that is wrong with a job, or with an operation run by hand. Deleted once mended."""

    class Kind(models.TextChoices):
        FAILING = "failing", "failed"
        SILENT = "silent", "has lost touch with its agent"
        MISSED = "missed", "missed a due time"
        SKIPPING = "skipping", "is being skipped"
        DELAYED = "delayed", "did not start on time"
        LONG = "long", "is running longer than expected"
        OVERDUE = "overdue", "has not succeeded in time"
        SET_ASIDE = "set_aside", "has been set aside"

    # See `Subject.key`.
    subject = models.CharField(max_length=60)
    project = models.ForeignKey(Project, models.PROTECT, "+")
    operation = models.ForeignKey(Operation, models.PROTECT, "+", db_index=False)
    job = models.ForeignKey(Job, models.PROTECT, "+", null=True, db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    # The runs that have had it, and the latest of them.
    count = models.PositiveIntegerField(default=0)
    run_id = models.BigIntegerField(null=True)
    last_at = models.DateTimeField()
    # The addresses that have heard of it, one on each line.
    told = models.TextField(default="")
    # Blank again once another run has it.
    acknowledged_by = models.CharField(max_length=200, default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["subject", "kind"], name="one_trouble")]


class ChannelQuerySet(models.QuerySet["Channel"]):
    def granted_to(self, project: Project | None) -> "ChannelQuerySet":
        own = Q(pk__in=project.channels.values("pk")) if project and project.pk else Q()
        return self.filter(Q(every_project=True) | own)


class Channel(models.Model):
    name = models.CharField(max_length=100, unique=True)
    # Such as "Slack": all that is ever shown of the URL.
    service = models.CharField(max_length=100)
    sealed_url = models.TextField()
    every_project = models.BooleanField(default=False)
    projects = models.ManyToManyField(Project, related_name="channels")

    objects = ChannelQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def address(self) -> str:
        return f"channel:{self.name}"


class Outlet(models.Model):
    """How delivery to one address stands. It gets one message at a time, oldest first."""

    address = models.CharField(max_length=300, unique=True)
    # Nothing is sent before this: a send is under way, or it failed, or a digest is gathering.
    not_before = models.DateTimeField()
    # How much of its allowance it has used in the minute that began then.
    minute_began = models.DateTimeField()
    used = models.PositiveIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    error = models.TextField(default="")

    def __str__(self) -> str:
        return self.address.partition(":")[2]


class Message(models.Model):
    class Tone(models.TextChoices):
        """Named as apprise names them."""

        FAILURE = "failure"
        WARNING = "warning"
        SUCCESS = "success"
        INFO = "info"

    address = models.CharField(max_length=300)
    created_at = models.DateTimeField(db_index=True)
    tone = models.CharField(max_length=10, choices=Tone)
    title = models.TextField()
    reason = models.TextField()
    # The page that it links to, and the run whose log it quotes.
    path = models.CharField(max_length=100)
    run_id = models.BigIntegerField(null=True)
    # Whether the log is the point of it, so that more than its last lines is sent.
    is_output = models.BooleanField(default=False)
    sent_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["address", "id"], condition=Q(sent_at=None), name="unsent_messages"
            )
        ]
