"""Values are text wherever they are stored or handed on; a setting's type checks and tidies it."""

import json
import re
from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, JsonValue, PlainSerializer

from scheduling.shapes import Text, Unquoted
from scheduling.specs.names import ValueName

MOST_VALUE_BYTES = 64 * 2**10
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?(e[-+]?[0-9]{1,2})?")


def as_text(value: object) -> Any:
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value) if isinstance(value, int | date) else value


def _as_written(text: str) -> str | int | bool:
    """Spares a file the quotes, where leaving them off loses nothing."""
    if text in ("true", "false"):
        return text == "true"
    return int(text) if _WHOLE.fullmatch(text) else text


def _typed(data: Any) -> Any:
    if isinstance(data, list | tuple):
        return [_typed(item) for item in data]
    if isinstance(data, dict):
        return {str(key): _typed(item) for key, item in data.items()}
    if isinstance(data, Unquoted):
        if data.lower() in ("true", "false"):
            return data.lower() == "true"
        return json.loads(data) if _NUMBER.fullmatch(data) else str(data)
    return data


def size_of(values: Mapping[str, str]) -> int:
    return sum(len(name) + len(text.encode()) for name, text in values.items())


Value = Annotated[Text, BeforeValidator(as_text), PlainSerializer(_as_written, when_used="json")]
Values = Annotated[dict[ValueName, Value], Field(max_length=1_000)]
# Numbers, truths, text, lists and mappings, as a function's arguments are.
Data = Annotated[JsonValue, BeforeValidator(_typed)]
