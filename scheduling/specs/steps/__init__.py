from typing import Annotated

from pydantic import Field

from scheduling.specs.steps.base import Step
from scheduling.specs.steps.command import CommandStep

STEP_KINDS: dict[str, type[Step]] = {"command": CommandStep}

AnyStep = Annotated[CommandStep, Field(discriminator="kind")]

__all__ = ["STEP_KINDS", "AnyStep", "CommandStep", "Step"]
