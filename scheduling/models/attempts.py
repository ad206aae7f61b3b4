from django.db import models
from django.db.models import Q
from pydantic import TypeAdapter

from scheduling.messages import StepResult
from scheduling.models.agents import Agent
from scheduling.models.runs import LINK, Run, RunState

STEP_RESULTS = TypeAdapter(list[StepResult])


class Attempt(models.Model):
    run = models.ForeignKey(Run, models.DO_NOTHING, "attempts", **LINK)
    number = models.PositiveSmallIntegerField()
    agent = models.ForeignKey(Agent, models.DO_NOTHING, "attempts", **LINK)
    # The agent's process that claimed it. No other is ever handed this attempt.
    session = models.CharField(max_length=32)
    state = models.CharField(max_length=10, choices=RunState)
    started_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    # Why it ended, if another follows. The last one's reason is the run's.
    reason = models.TextField(db_default="")
    steps_json = models.TextField(default="[]")
    log_pruned = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="one_attempt")]
        indexes = [
            models.Index(fields=["agent"], condition=Q(finished_at=None), name="live_attempts")
        ]

    @property
    def steps(self) -> list[StepResult]:
        return STEP_RESULTS.validate_json(self.steps_json)


class LogChunk(models.Model):
    attempt = models.ForeignKey(Attempt, models.DO_NOTHING, "chunks", **LINK)
    # Where the chunk starts in all that the attempt printed, in bytes. A gap was left out.
    position = models.BigIntegerField()
    step = models.PositiveSmallIntegerField()
    at = models.DateTimeField(db_index=True)
    # Whole UTF-8 characters, as bytes because PostgreSQL's text cannot hold NUL.
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["attempt", "position"], name="one_chunk")]
