"""A YAML or JSON file as plain data, which remembers where each part stood."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from scheduling.files.yaml_reader import (
    DEEPEST,
    MOST_VALUES,
    TOO_DEEP,
    TOO_MANY,
    Malformed,
    line_of,
    read_yaml,
)
from scheduling.shapes import Invalid, Problem, Unquoted

LARGEST_FILE = 20 * 2**20
STANDARD_INPUT = "-"
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    data: Any

    @classmethod
    def open(cls, path: str) -> "Document":
        return cls.decode(*read_file(path))

    @classmethod
    def decode(cls, name: str, content: bytes) -> "Document":
        """JSON if the name ends in `.json`, else YAML."""
        try:
            text = _text(content)
            data = _read_json(text) if name.lower().endswith(".json") else read_yaml(text)
            _require_shallow(data)
        except Malformed as error:
            raise Invalid(_located(name, error.line, str(error))) from None
        return cls(name, text, data)

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Puts the file's name and the line before each problem raised inside."""
        try:
            yield
        except Invalid as error:
            lines: dict[tuple[int, object], int] = {}
            data = None
            # Only a faulty file pays for its lines. Nearly all JSON is YAML too.
            with suppress(Malformed):
                data = read_yaml(self.text, lines)
            found = [(line_of(p.path, data, lines), str(p)) for p in error.problems]
            found.sort(key=lambda each: each[0] or sys.maxsize)
            raise Invalid(*(_located(self.name, *each) for each in found)) from None


def read_text(name: str, content: bytes) -> str:
    """A file of another kind, under the same limit."""
    try:
        return _text(content)
    except Malformed as error:
        raise Invalid(_located(name, error.line, str(error))) from None


def read_file(path: str) -> tuple[str, bytes]:
    """Its name for messages, and enough of it to tell that it is too large."""
    try:
        if path == STANDARD_INPUT:
            return "standard input", sys.stdin.buffer.read(LARGEST_FILE + 1)
        with open(path, "rb") as file:  # noqa: PTH123
            return path, file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise Invalid.at(message=f"Cannot read {path}: {error.strerror}.") from None


def _located(name: str, line: int | None, message: str) -> Problem:
    return Problem((), f"{name}:{line}: {message}" if line else f"{name}: {message}")


def _text(content: bytes) -> str:
    if len(content) > LARGEST_FILE:
        raise Malformed(f"The file is larger than the limit of {LARGEST_FILE >> 20} MiB.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Malformed("This is not UTF-8 text. Save the file as UTF-8.", line) from None


def _require_shallow(data: Any) -> None:
    """JSON, and YAML through its aliases, can nest deeper than the specs can recurse."""
    level = [data]
    for _ in range(DEEPEST + 1):
        holders = (each.values() if isinstance(each, dict) else each for each in level)
        level = [
            item
            for holder in holders
            if not isinstance(holder, str | bool | None)
            for item in holder
        ]
    if level:
        raise Malformed(TOO_DEEP)


def _read_json(text: str) -> Any:
    """Numbers stay text, as in YAML, so that `1.10` keeps its digits."""
    # Outside strings, one of these signs comes before every key and value but the first.
    if sum(map(_JSON_STRING.sub("", text).count, ",:[{")) > MOST_VALUES:
        raise Malformed(TOO_MANY)
    try:
        return json.loads(
            text,
            object_pairs_hook=_unique,
            parse_int=Unquoted,
            parse_float=Unquoted,
            parse_constant=Unquoted,
        )
    except json.JSONDecodeError as error:
        message = f"This is not valid JSON at column {error.colno}: {error.msg}."
        raise Malformed(message, error.lineno) from None
    except RecursionError:
        raise Malformed(TOO_DEEP) from None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = {}
    for key, value in pairs:
        if key in mapping:
            raise Malformed(f"The key “{key}” is given twice.")
        mapping[key] = value
    return mapping
