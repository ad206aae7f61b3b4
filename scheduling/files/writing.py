"""Plain data as the text of a file."""

import json
import re
from datetime import datetime
from typing import Any

import yaml


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.Node:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)

    def represent_items(self, items: list[Any]) -> yaml.Node:
        brief = all(isinstance(item, int | str) and len(str(item)) <= 20 for item in items)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, brief and len(items) <= 12)


# Text that the specs would take for a number or a truth is quoted, where YAML 1.1 alone would not.
_Dumper.add_implicit_resolver(
    "!typed", re.compile(r"(?i)(true|false|-?[0-9.]+e[-+]?[0-9]+)$"), None
)
_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(list, _Dumper.represent_items)


def as_yaml(data: object) -> str:
    # Folding a long command over several lines would make it hard to read and to diff.
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=-1)


def as_json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False, default=datetime.isoformat) + "\n"
