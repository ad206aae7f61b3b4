"""`${NAME}` in a step's text stands for a value of the run, and `$${NAME}` for itself."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from scheduling.shapes import suggestion

PLACEHOLDER = re.compile(r"\$(\$?)\{([A-Za-z_][A-Za-z0-9_]*)\}")
HELP = "${NAME} stands for a value of the run."


class Unfilled(ValueError):
    pass


def look_up(name: str, values: Mapping[str, Any]) -> Any:
    if name not in values:
        raise Unfilled(f"The run has no value “{name}”.{suggestion(name, values)}")
    return values[name]


def fill(text: str, values: Mapping[str, str], escape: Callable[[str], str] = str) -> str:
    """In one pass, so that a value which looks like a placeholder stays as it is."""

    def replace(found: re.Match[str]) -> str:
        return found[0][1:] if found[1] else escape(look_up(found[2], values))

    return PLACEHOLDER.sub(replace, text)


def fill_data(data: Any, texts: Mapping[str, str], typed: Mapping[str, Any]) -> Any:
    """A placeholder that stands alone keeps its setting's type."""
    if isinstance(data, list | tuple):
        return [fill_data(item, texts, typed) for item in data]
    if isinstance(data, dict):
        return {key: fill_data(item, texts, typed) for key, item in data.items()}
    if not isinstance(data, str):
        return data
    alone = PLACEHOLDER.fullmatch(data)
    return look_up(alone[2], typed) if alone and not alone[1] else fill(data, texts)
