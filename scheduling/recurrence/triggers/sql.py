from datetime import timedelta
from typing import Annotated, Literal

from pydantic import Field, field_validator

from scheduling.recurrence.triggers.base import Unforeseeable
from scheduling.shapes import Duration, Hint, Name, Text


class Sql(Unforeseeable):
    """At the time that a query returns."""

    label = "SQL query"
    presets = {
        "The next row of a table": {
            "kind": "sql",
            "connection": "warehouse",
            "query": "SELECT MIN(run_at) FROM run_times WHERE run_at > :now",
        },
    }

    kind: Literal["sql"]
    connection: Name = Field(title="Connection", description="The database to ask.")
    query: Annotated[Text, Hint(widget="code")] = Field(
        title="Query", description="Returns the next time. It may use :last_run and :now."
    )
    timeout: Duration = Field(
        timedelta(seconds=30), title="Timeout", description="How long the query may take, up to 5m."
    )

    @field_validator("query")
    @classmethod
    def _is_not_blank(cls, query: str) -> str:
        if not query.strip():
            raise ValueError("This is required.")
        return query

    @field_validator("timeout")
    @classmethod
    def _is_short(cls, timeout: timedelta) -> timedelta:
        if timeout > timedelta(minutes=5):
            raise ValueError("The query may take at most 5m.")
        return timeout

    def describe(self) -> str:
        return f"When a query on {self.connection} says"
