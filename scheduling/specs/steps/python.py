from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from scheduling.shapes import NOTHING, Hint, Name, Text
from scheduling.specs.placeholders import HELP
from scheduling.specs.steps.base import Step
from scheduling.specs.values import Data


def _is_a_reference(text: str) -> str:
    module, _, function = text.strip().partition(":")
    if not all(part.isidentifier() for part in f"{module}.{function}".split(".")):
        raise ValueError("Write it as module:function, such as reports.daily:build.")
    return text.strip()


class PythonStep(Step):
    label = "Python function"

    kind: Literal["python"]
    function: Annotated[
        Text, AfterValidator(_is_a_reference), Hint(placeholder="reports:build")
    ] = Field(title="Function", description="module:function, importable on the agent.")
    args: tuple[Data, ...] = Field((), title="Arguments", description=HELP, max_length=1_000)
    kwargs: dict[Name, Data] = Field(NOTHING, title="Keyword arguments", max_length=1_000)

    def summary(self) -> str:
        given = [*map(repr, self.args), *(f"{key}={item!r}" for key, item in self.kwargs.items())]
        return f"{self.function}({', '.join(given)})"
