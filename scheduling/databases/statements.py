"""Finds the :names in a statement, leaving those in quotes, comments and casts alone."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from scheduling.databases.errors import DatabaseError

if TYPE_CHECKING:
    from sqlalchemy import TextClause

_PIECE = re.compile(
    r"""(?<!\w)[eE]'(?:\\.|[^'\\])*+' | '[^']*+' | "[^"]*+" | `[^`]*+` | --[^\n]* | /\*.*?(?:\*/|\Z)
      | (?<![\w$])(?P<tag>\$(?:[^\W\d]\w*+)?\$).*?(?:(?P=tag)|\Z)
      | (?<![\w:@\\])(?P<name>[:@][^\W\d]\w*) | :""",
    re.DOTALL | re.VERBOSE,
)


def bound(
    statement: str, values: Mapping[str, object], aliases: Mapping[str, str] = {}
) -> tuple["TextClause", dict[str, Any]]:
    """For `connection.execute(*bound(...))`. `aliases` maps a lower-case @word to a name."""
    from sqlalchemy import text

    used: dict[str, Any] = {}

    def rewritten(piece: re.Match[str]) -> str:
        word = piece["name"] or ""
        name = word[1:] if word.startswith(":") else aliases.get(word.lower())
        if name is None:
            # SQLAlchemy would bind a :word even inside quotes.
            return piece[0].replace(":", r"\:")
        if name not in values:
            raise DatabaseError(f"Nothing fills :{name}.")
        used[name] = values[name]
        return f":{name}"

    return text(_PIECE.sub(rewritten, statement)), used
