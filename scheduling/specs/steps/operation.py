from typing import Literal

from pydantic import Field

from scheduling.shapes import Name
from scheduling.specs.placeholders import HELP
from scheduling.specs.steps.base import Step
from scheduling.specs.values import Values

DEEPEST = 8


class OperationStep(Step):
    label = "Another operation"

    kind: Literal["operation"]
    operation: Name = Field(title="Operation", description="Runs as a child of this run.")
    profile: Name | None = Field(None, title="Its profile")
    values: Values = Field({}, title="Its values", description=HELP)

    def summary(self) -> str:
        return f"{self.operation} ({self.profile})" if self.profile else self.operation
