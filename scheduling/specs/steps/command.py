import re
import shlex
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from scheduling.recurrence.reading import read_list
from scheduling.shapes import NOTHING, Code, Hint, Name, OneOf, Text, blame
from scheduling.specs.steps.base import ADVANCED, Step
from scheduling.specs.values import MOST_VALUE_BYTES, size_of

ShellCommand = Annotated[Code, Hint(widget="code", placeholder="echo hello")]


def check_user(name: str) -> str:
    if not re.fullmatch(r"\w[\w.@\\$-]{0,99}", name):
        raise ValueError(f"“{name[:60]}” is not the name of an OS user.")
    return name


def _can_be_passed(variables: dict[str, str]) -> dict[str, str]:
    if any("=" in name for name in variables):
        raise ValueError("A variable's name cannot hold “=”.")
    if size_of(variables) > MOST_VALUE_BYTES:
        raise ValueError("A step's variables are limited to 64 KiB.")
    return variables


OsUser = Annotated[Name, AfterValidator(check_user)]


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
        None, title="Working directory", description="Left blank, its user's home."
    )
    user: Annotated[OsUser | None, ADVANCED] = Field(
        None, title="OS user", description="One that the agent allows. Left blank, the agent's own."
    )
    shell: Annotated[Code, Hint(advanced=True, placeholder="/bin/sh")] = Field(
        "/bin/sh", title="Shell"
    )
    environment: Annotated[dict[Name, Text], AfterValidator(_can_be_passed), ADVANCED] = Field(
        NOTHING,
        title="Environment variables",
        description="For this step alone. Nothing is expanded.",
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
        if self.argv and self.shell != "/bin/sh":
            raise blame("shell", message="A program that is run directly has no shell.")
        return self

    def summary(self) -> str:
        return self.command or shlex.join(self.argv)
