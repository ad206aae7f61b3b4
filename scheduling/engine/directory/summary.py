from collections import defaultdict
from typing import NamedTuple

from django.db.models import Model

_MOST_NAMED = 200


class Refused(Exception):
    """The answer cannot be right, so none of it is applied."""


class Event(NamedTuple):
    row: Model
    action: str
    before: dict[str, object]
    after: dict[str, object]


class Summary:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self._names: dict[str, list[str]] = defaultdict(list)

    def record(self, event: Event) -> None:
        self.events.append(event)
        self._names[f"{type(event.row).__name__}s {event.action}"].append(str(event.row))

    def pass_over(self, name: str, why: str) -> None:
        self._names[f"Passed over, as {why}"].append(name[:200].replace("\0", ""))

    def __str__(self) -> str:
        lines = []
        for heading, names in self._names.items():
            rest = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
            lines.append(f"{heading} ({len(names):,}): {', '.join(names[:_MOST_NAMED])}{rest}\n")
        return "".join(lines) + ("" if self.events else "Nothing to change.\n")
