"""One variable, secret or connection as a file gives it."""

import os

from pydantic import Field

from scheduling.actions.connections import refuse_own_database
from scheduling.shapes import Invalid, Problem, Spec, Text
from scheduling.specs.names import ValueName
from scheduling.specs.stored_values import SPECS, ConnectionSpec, StoredValueSpec, VariableSpec


class _Reference(Spec):
    from_env: ValueName | None = None


class _ReferenceOrUrl(_Reference):
    url: Text | None = Field(None, repr=False)


def read_entry(
    kind: str, name: str, environment: str | None, body: object
) -> StoredValueSpec | None:
    """None for a name alone, which keeps what is stored."""
    text = body if kind == VariableSpec.kind else _write_only(kind, body)
    if text is None and kind != VariableSpec.kind:
        return None
    try:
        spec = SPECS[kind].parse({"name": name, "environment": environment, "value": text})
    except Invalid as error:  # the spec's keys are not the file's
        raise Invalid(*(Problem((), problem.message) for problem in error.problems)) from None
    if isinstance(spec, ConnectionSpec):
        refuse_own_database(spec.value)
    return spec


def _write_only(kind: str, body: object) -> str | None:
    takes_url = kind == ConnectionSpec.kind
    if not isinstance(body, dict | None):
        other = "or {url: URL}" if takes_url else "since a file never holds a secret"
        raise Invalid.at(message=f"Write {{from_env: NAME}}, {other}.")
    source = (_ReferenceOrUrl if takes_url else _Reference).parse(body or {})
    url = source.url if isinstance(source, _ReferenceOrUrl) else None
    if source.from_env is None:
        return url
    if url is not None:
        raise Invalid.at("url", message="Give url or from_env, not both.")
    if not (text := os.environ.get(source.from_env)):
        # The name is left out, in case the secret itself was put in its place.
        raise Invalid.at("from_env", message="That environment variable is not set, or is empty.")
    return text
