from typing import Annotated

from pydantic import Field

from scheduling.specs.steps.base import Step
from scheduling.specs.steps.command import CommandStep
from scheduling.specs.steps.directory_sync import DirectorySyncStep
from scheduling.specs.steps.email import EmailStep
from scheduling.specs.steps.http import HttpStep
from scheduling.specs.steps.operation import OperationStep
from scheduling.specs.steps.python import PythonStep
from scheduling.specs.steps.sql import SqlStep

AnyStep = Annotated[
    CommandStep | PythonStep | HttpStep | SqlStep | EmailStep | OperationStep | DirectorySyncStep,
    Field(discriminator="kind"),
]

__all__ = [
    "AnyStep",
    "CommandStep",
    "DirectorySyncStep",
    "EmailStep",
    "HttpStep",
    "OperationStep",
    "PythonStep",
    "SqlStep",
    "Step",
]
