from pydantic import Field

from scheduling.shapes import Name, Spec
from scheduling.specs.job import DEFAULT_ENVIRONMENT, RunRequest


class Pick(RunRequest):
    operation: Name = Field(title="Operation")


class Batch(Spec):
    """Operations to put on one schedule, each as a job of its own."""

    environment: Name = Field(DEFAULT_ENVIRONMENT, title="Environment")
    operations: tuple[Pick, ...] = Field(title="Operations", min_length=1, max_length=200)
