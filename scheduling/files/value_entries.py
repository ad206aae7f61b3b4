"""One variable, secret or connection as a file gives it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from pydantic import Field, field_validator

from scheduling.actions.connections import refuse_own_database
from scheduling.shapes import Invalid, Problem, Spec, Text
from scheduling.specs.names import ValueName
from scheduling.specs.stored_values import SPECS, ConnectionSpec, StoredValueSpec, VariableSpec

# Unset for a file that was sent: the server's own holds its key and its database's URL.
_environ: ContextVar[Mapping[str, str]] = ContextVar("environ")


@contextmanager
def reading_from(environ: Mapping[str, str]) -> Iterator[None]:
    token = _environ.set(environ)
    try:
        yield
    finally:
        _environ.reset(token)


def variables_named(data: object) -> Iterator[str]:
    """What the `from_env` keys of a file ask for."""
    for holder in (data, *_items(data, "environments")):
        for entry in (*_items(holder, "secrets"), *_items(holder, "connections")):
            if isinstance(entry, dict) and isinstance(name := entry.get("from_env"), str):
                yield name.strip()


def _items(holder: object, key: str) -> list[object]:
    section = holder.get(key) if isinstance(holder, dict) else None
    return list(section.values()) if isinstance(section, dict) else []


class _Reference(Spec):
    from_env: ValueName | None = None

    @field_validator("from_env", mode="before")
    @classmethod
    def _not_a_setting_of_rota(cls, name: object) -> object:
        if isinstance(name, str) and name.strip().upper().startswith("ROTA_"):
            raise ValueError(
                "Variables that start with ROTA_ hold Rota's own key and tokens, so a file"
                " cannot read them. Put the value in a variable with another name."
            )
        return name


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
    if (environ := _environ.get(None)) is None:
        message = "Only `rota apply` reads from_env. Write {} to keep what is stored."
        raise Invalid.at("from_env", message=message)
    if not (text := environ.get(source.from_env)):
        # The name is left out, in case the secret itself was put in its place.
        raise Invalid.at("from_env", message="That environment variable is not set, or is empty.")
    return text
