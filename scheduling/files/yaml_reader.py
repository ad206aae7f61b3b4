"""YAML as text, lists and mappings. The specs do the typing, so `17:00` and `NO` stay text.

It is built from the parser's events: PyYAML's composer recurses in C, and deep nesting crashes it.
"""

from collections.abc import Iterator
from typing import Any

import yaml

from scheduling.shapes import Path, Unquoted

DEEPEST = 50
TOO_DEEP = f"The file is nested deeper than the limit of {DEEPEST} levels."
# A value may take two bytes of a file, and takes over a hundred of memory.
MOST_VALUES = 2_000_000
TOO_MANY = f"The file has more than the limit of {MOST_VALUES:,} keys and values."
# What aliases may add to a file, in characters, each value counting for at least `_VALUE_SIZE`.
MOST_REPEATED = 20 * 2**20
_VALUE_SIZE = 20
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_FALSE_SPACES = {"\t": "a tab", "\xa0": "a no-break space"}
_TAGS = (None, "tag:yaml.org,2002:str")

# The line of each key or item, by the `id` of what holds it.
Lines = dict[tuple[int, object], int]


class Malformed(Exception):
    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def read_yaml(text: str, lines: Lines | None = None) -> Any:
    """Fills `lines`, if it is given."""
    try:
        return _Reader(yaml.parse(text, yaml.CBaseLoader), lines).document()
    except yaml.MarkedYAMLError as error:
        raise _explained(error, text) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise Malformed(f"This is not valid YAML: {error.reason}.", line) from None


def line_of(path: Path, data: Any, lines: Lines) -> int | None:
    """The line of as much of the path as the data has."""
    line = None
    for part in path:
        if (id(data), part) not in lines:
            break
        line, data = lines[id(data), part], data[part]
    return line


class _Reader:
    def __init__(self, events: Iterator[Any], lines: Lines | None) -> None:
        self._events = events
        self._lines = lines
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = self._repeated = self._count = 0

    def document(self) -> Any:
        found = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(next(self._events), 0)
                if value is not None and found is not None:
                    raise _at(event, "A second document starts here. A file holds one.")
                found = found if value is None else value
        return found

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._repeat(event)
        if event.tag not in _TAGS:
            raise _at(event, "Tags are not read. Put text that starts with “!” in quotes.")
        if depth > DEEPEST:
            raise _at(event, TOO_DEEP)
        self._count += 1
        if self._count > MOST_VALUES:
            raise _at(event, TOO_MANY)
        start = self._size
        self._size += _VALUE_SIZE
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            self._size += len(event.value)
            value = event.value
            if _is_plain(event):
                value = None if value in _NULLS else Unquoted(value)
        elif isinstance(event, yaml.MappingStartEvent):
            value = self._mapping(depth + 1)
        else:
            value = self._list(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - start
        return value

    def _repeat(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise _at(
                event,
                f"“*{event.anchor}” repeats an anchor, and none of that name is complete above it. "
                "Put text that starts with “*” in quotes.",
            )
        value, size = self._anchors[event.anchor]
        self._size += size
        self._repeated += size
        if self._repeated > MOST_REPEATED:
            raise _at(event, f"Aliases repeat more than the limit of {MOST_REPEATED >> 20} MiB.")
        return value

    def _list(self, depth: int) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            self._note(items, len(items), event)
            items.append(self._value(event, depth))
        return items

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        merges = []
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise _at(event, "A key is text. Put text that starts with “{” or “[” in quotes.")
            self._value(event, depth)
            if event.value in mapping:
                raise _at(event, f"The key “{event.value}” is given twice.")
            value = self._value(next(self._events), depth)
            if event.value == "<<" and _is_plain(event):
                merges += [(event, each) for each in (value if type(value) is list else [value])]
            else:
                mapping[event.value] = value
                self._note(mapping, event.value, event)
        for event, merged in merges:
            if not isinstance(merged, dict):
                raise _at(event, "“<<” merges keys with values.")
            mapping |= {key: value for key, value in merged.items() if key not in mapping}
        return mapping

    def _note(self, holder: object, key: object, event: Any) -> None:
        if self._lines is not None:
            self._lines[id(holder), key] = event.start_mark.line + 1


def _explained(error: Any, text: str) -> Malformed:
    mark, start = error.problem_mark, error.context_mark
    message = f"This is not valid YAML at column {mark.column + 1}: {error.problem}"
    if start and start.line != mark.line:
        message += f" {error.context} from line {start.line + 1}"
    nearby = "".join(text.split("\n")[max(mark.line - 1, 0) : mark.line + 1])
    for character, name in _FALSE_SPACES.items():
        if character in nearby:
            message += f". There is {name} on or just above this line: use plain spaces"
    return Malformed(f"{message}.", mark.line + 1)


def _is_plain(event: Any) -> bool:
    return not event.style and not event.tag


def _at(event: Any, message: str) -> Malformed:
    return Malformed(message, event.start_mark.line + 1)
