from typing import Annotated, Literal

from pydantic import Field

from scheduling.shapes import Hint
from scheduling.shapes.text import Code
from scheduling.specs.steps.base import Step

ShellCommand = Annotated[Code, Hint(widget="code", placeholder="echo hello")]


class CommandStep(Step):
    label = "Command"

    kind: Literal["command"]
    command: ShellCommand = Field(title="Command", description="Run by /bin/sh on the agent.")

    def summary(self) -> str:
        return self.command
