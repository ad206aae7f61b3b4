"""Reading the audit: the entries about one thing, and what each changed."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import Model, Q, QuerySet

from scheduling.models import AuditEntry, Environment, Job, Operation, Project, Release


class Difference(NamedTuple):
    field: str
    # None where the field was absent, or at its default.
    before: str | None
    after: str | None


def history_of(thing: Model) -> QuerySet[AuditEntry]:
    """With what happened inside it: a job's runs, an operation's jobs, all of a project."""
    about = Q(target_model=thing._meta.model_name, target_id=thing.pk)
    if isinstance(thing, Project):
        about = Q(project=thing)
    elif isinstance(thing, Job | Operation):
        about |= Q(**{f"{thing.scope}_id": thing.pk})
    elif isinstance(thing, Environment):
        releases = Release.objects.filter(environment=thing)
        about |= Q(target_model="release", target_id__in=releases.values("pk"))
    return AuditEntry.objects.filter(about)


def differences(entry: AuditEntry) -> list[Difference]:
    old, new = (dict(_fields(json.loads(s))) if s else {} for s in (entry.before, entry.after))
    return [
        Difference(field or "value", old.get(field), new.get(field))
        for field in old | new
        if old.get(field) != new.get(field)
    ]


def _fields(data: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(data, dict):
        for key, item in data.items():
            yield from _fields(item, f"{path} › {key}" if path else key)
    elif isinstance(data, list) and any(isinstance(item, dict) for item in data):
        # By name where they have names, so that inserting a step does not change all after it.
        names = [item.get("name") if isinstance(item, dict) else None for item in data]
        if all(isinstance(name, str) for name in names) and len(set(names)) == len(names):
            yield path, _text(names)
            parts = {item["name"]: item | {"name": None} for item in data}
        else:
            parts = {str(number): item for number, item in enumerate(data, 1)}
        yield from _fields(parts, path)
    elif data not in (None, "", []):
        yield path, _text(data)


def _text(data: Any) -> str:
    if isinstance(data, list):
        return ", ".join(
            json.dumps(item, ensure_ascii=False) if "," in str(item) else _text(item)
            for item in data
        )
    return data if isinstance(data, str) else json.dumps(data)
