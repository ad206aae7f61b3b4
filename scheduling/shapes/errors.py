"""Bad input, as sentences that each name a place and a cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails, PydanticCustomError

Path = tuple[str | int, ...]

# Longer than any name. Input is quoted, and compared with names, no further.
_LONGEST_WORD = 200
_WORDING = {
    "missing": "This is required.",
    "union_tag_not_found": "This is required.",
    "model_type": "Expected keys with values here.",
    "model_attributes_type": "Expected keys with values here.",
    "dict_type": "Expected keys with values here.",
    "list_type": "Expected a list here.",
    "tuple_type": "Expected a list here.",
    "string_type": "Expected text here.",
    "int_parsing": "Expected a whole number.",
    "bool_parsing": "Expected true or false.",
}


@dataclass(frozen=True)
class Problem:
    path: Path
    message: str

    @property
    def place(self) -> str:
        return ".".join(str(part)[:_LONGEST_WORD] for part in self.path)

    def under(self, *prefix: str | int) -> "Problem":
        return Problem(prefix + self.path, self.message)

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.path else self.message


class Invalid(Exception):
    """The input was refused, and nothing was changed."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems

    @classmethod
    def at(cls, *path: str | int, message: str) -> "Invalid":
        return cls(Problem(path, message))

    @classmethod
    @contextmanager
    def under(cls, *prefix: str | int) -> Iterator[None]:
        """Places the problems raised inside below `prefix`."""
        try:
            yield
        except Invalid as error:
            raise cls(*(problem.under(*prefix) for problem in error.problems)) from None


def suggestion(word: str, known: Any) -> str:
    spellings = {name.lower(): name for name in known}
    close = get_close_matches(word[:_LONGEST_WORD].lower(), spellings, n=1)
    return f" Did you mean “{spellings[close[0]]}”?" if close else ""


def problems_of(error: ValidationError, data: object, model: type[BaseModel]) -> list[Problem]:
    details = error.errors(include_url=False)
    misspelt = any(detail["type"] == "extra_forbidden" for detail in details)
    keys = _keys_of(model) if misspelt else set()
    problems = [Problem(_place(detail, data), _sentence(detail, keys)) for detail in details]
    # A list whose only item is wrong is also reported as too short.
    holders = {problem.path[:size] for problem in problems for size in range(len(problem.path))}
    return [
        problem
        for problem, detail in zip(problems, details, strict=True)
        if not (detail["type"] == "too_short" and problem.path in holders)
    ]


def _keys_of(model: type[BaseModel]) -> set[str]:
    schema = model.model_json_schema()
    parts = [schema, *schema.get("$defs", {}).values()]
    return {key for part in parts for key in part.get("properties", ())}


def _place(detail: ErrorDetails, data: Any) -> Path:
    """The error's location, less the tags that pydantic adds for unions and keys."""
    path: list[str | int] = []
    tag = None
    for part in detail["loc"]:
        if part in (tag, "[key]"):
            tag = None
            continue
        path.append(part)
        try:
            data = data[part]
        except (LookupError, TypeError):
            data = None
        tag = data.get("kind") if isinstance(data, dict) else None
    if detail["type"].startswith("union_tag"):
        path.append("kind")
    # A rule over several fields may say which one to blame: see `blame`.
    return (*path, *detail.get("ctx", {}).get("blame", ()))


def _sentence(detail: ErrorDetails, keys: set[str]) -> str:
    kind, context = detail["type"], detail.get("ctx", {})
    if kind == "extra_forbidden":
        key = str(detail["loc"][-1])
        return "There is no such key here." + suggestion(key, keys - {key})
    if kind == "union_tag_invalid":
        return f"There is no kind “{context['tag']}”. Choose from {context['expected_tags']}."
    if kind in ("too_short", "string_too_short") and context["min_length"] == 1:
        return "Give at least one." if kind == "too_short" else _WORDING["missing"]
    if kind == "too_long":
        return f"Give at most {context['max_length']:,}."
    if kind == "string_too_long":
        return f"Use at most {context['max_length']:,} characters."
    message = _WORDING.get(kind) or detail["msg"].removeprefix("Value error, ")
    return message if message.endswith((".", "?")) else f"{message}."


def blame(*path: str | int, message: str) -> Exception:
    """For a model validator to raise, so that the message stands beside one field."""
    return PydanticCustomError("rule", "{message}", {"blame": path, "message": message})
