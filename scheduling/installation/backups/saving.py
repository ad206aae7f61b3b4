"""Writes a backup, while the service runs."""

from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session

from scheduling import clock
from scheduling.installation import folder, key, schema, tables
from scheduling.installation.backups import archive
from scheduling.models import Process
from scheduling.shapes import Invalid

# They tell of what is going on now, and a session would let its holder into the copy.
_LEFT_EMPTY = (Process, Session)


def back_up(path: Path, *, with_key: bool) -> archive.Header:
    with folder.writing(str(path)):
        if path.exists() and not _may_replace(path):
            raise Invalid.at(message=f"{path} exists and is not a backup, so it is not replaced.")
    with folder.replacing(path) as file, tables.snapshot():
        # This first read fixes the instant, so nothing in the backup is later than its time.
        fingerprint = key.stored_fingerprint()
        header = archive.Header(
            version=version("rota"),
            taken_at=clock.now(),
            migrations=schema.own_migrations(),
            tables=columns(),
            key_fingerprint=fingerprint,
            key=settings.SECRET_KEY if with_key else "",
        )
        archive.write(file, header, _lines(header))
    return header


def columns() -> dict[str, list[str]]:
    return {
        name: sorted(field.attname for field in tables.fields_of(model))
        for name, model in tables.every_table().items()
    }


def _may_replace(path: Path) -> bool:
    return path.is_file() and (path.stat().st_size == 0 or archive.is_backup(path))


def _lines(header: archive.Header) -> Iterator[object]:
    for name, model in tables.every_table().items():
        yield name
        if model not in _LEFT_EMPTY:
            rows = model._base_manager.order_by("pk").values_list(*header.tables[name])
            yield from rows.iterator(tables.CHUNK)
