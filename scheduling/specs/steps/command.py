import shlex
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from scheduling.recurrence.reading import read_list
from scheduling.shapes import Code, Hint, OneOf, Text, blame
from scheduling.specs.steps.base import ADVANCED, Step

ShellCommand = Annotated[Code, Hint(widget="code", placeholder="echo hello")]


class CommandStep(Step):
    label = "Command"
    alternatives = (OneOf("Run", {"In a shell": ("command",), "Directly": ("argv",)}),)

    kind: Literal["command"]
    command: ShellCommand | None = Field(
        None, title="Command", description="Run by /bin/sh on the agent."
    )
    argv: Annotated[tuple[Text, ...], Hint(widget="lines")] = Field(
        (), title="Program and arguments", description="One per line.", max_length=1_000
    )
    directory: Annotated[Code | None, ADVANCED] = Field(
        None, title="Working directory", description="Left blank, the agent user's home."
    )
    stdin: Annotated[Text, Hint(widget="code", advanced=True)] = Field("", title="Standard input")
    success_codes: Annotated[
        tuple[Annotated[int, Field(ge=0, le=255)], ...],
        BeforeValidator(read_list),
        Hint(widget="lines", advanced=True),
    ] = Field((0,), title="Exit codes that count as success", min_length=1)

    @model_validator(mode="after")
    def _says_what_to_run(self) -> Self:
        if self.command and self.argv:
            raise blame("argv", message="Give a command or argv, not both.")
        if not (self.command or self.argv):
            raise blame("command", message="This is required.")
        return self

    def summary(self) -> str:
        return self.command or shlex.join(self.argv)
