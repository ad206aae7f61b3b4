"""A project's variables, secrets and connections, each for one environment or for all."""

from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field

from scheduling.databases import DatabaseError, parse_url
from scheduling.shapes import Hint, Name, Spec, Text
from scheduling.specs.names import ValueName
from scheduling.specs.values import Value

_WRITE_ONLY = "It is stored encrypted, and never shown again."


def _database_url(text: str) -> str:
    try:
        parse_url(text.strip())
    except DatabaseError as error:
        raise ValueError(str(error)) from None
    return text.strip()


def _not_empty(text: str) -> str:
    if not text:
        raise ValueError("This is required.")
    return text


class StoredValueSpec(Spec):
    kind: ClassVar[str]

    name: ValueName = Field(title="Name")
    environment: Name | None = Field(
        None, title="Environment", description="An environment's own value wins there."
    )
    value: str


class VariableSpec(StoredValueSpec):
    kind = "variable"

    value: Value = Field("", title="Value")


class SecretSpec(StoredValueSpec):
    kind = "secret"

    # Several lines, since a key or a certificate has them.
    value: Annotated[Text, AfterValidator(_not_empty), Hint(widget="code")] = Field(
        title="Value", description=_WRITE_ONLY, repr=False
    )


class ConnectionSpec(StoredValueSpec):
    kind = "connection"

    name: Annotated[Name, Hint(placeholder="warehouse")] = Field(title="Name")
    value: Annotated[
        Text,
        AfterValidator(_database_url),
        Hint(placeholder="postgresql://user:password@host/database"),
    ] = Field(title="URL", description=_WRITE_ONLY, repr=False)


SPECS: dict[str, type[StoredValueSpec]] = {
    spec.kind: spec for spec in (VariableSpec, SecretSpec, ConnectionSpec)
}
