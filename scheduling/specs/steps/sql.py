from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from scheduling.shapes import Code, Hint, Name, blame, listed
from scheduling.specs.conditions import Condition
from scheduling.specs.names import ValueName
from scheduling.specs.steps.base import ADVANCED, Step

Statement = Annotated[Code, Hint(widget="code")]


class SqlStep(Step):
    label = "SQL"

    kind: Literal["sql"]
    connection: Name = Field(title="Connection")
    statements: Annotated[tuple[Statement, ...], BeforeValidator(listed)] = Field(
        title="Statements",
        description="They run in one transaction. :NAME is bound to a value of the run.",
        min_length=1,
        max_length=200,
    )
    check: Annotated[Condition | None, Hint(placeholder="rows > 0 and value < 100")] = Field(
        None,
        title="Check",
        description="Over the last result: rows, value, and the columns of its first row.",
    )
    compare_with: Annotated[Statement | None, ADVANCED] = Field(
        None, title="Compare with", description="A query that must give the same rows."
    )
    compare_connection: Annotated[Name | None, ADVANCED] = Field(
        None, title="Its connection", description="Left blank, the same one."
    )
    outputs: Annotated[tuple[ValueName, ...], Hint(widget="lines", advanced=True)] = Field(
        (), title="Hand on", description="Columns of the first row that later steps get as values."
    )
    autocommit: Annotated[bool, ADVANCED] = Field(
        False, title="No transaction", description="For statements such as VACUUM."
    )

    @model_validator(mode="after")
    def _compares_something(self) -> Self:
        if self.compare_connection and not self.compare_with:
            raise blame("compare_with", message="Give the query to put to that connection.")
        return self

    @property
    def connections(self) -> dict[str, str]:
        """Their names, by the field that holds each."""
        named = {"connection": self.connection, "compare_connection": self.compare_connection}
        return {field: name for field, name in named.items() if name}

    def summary(self) -> str:
        return ";\n".join(statement.strip().rstrip(";") for statement in self.statements)
