"""Fills an empty installation from a backup, wholly or not at all."""

import os
from pathlib import Path

from scheduling.installation import folder, key, schema, tables
from scheduling.installation.backups import archive
from scheduling.installation.backups.archive import Header
from scheduling.installation.backups.loading import load
from scheduling.installation.backups.saving import columns
from scheduling.installation.backups.standstill import Standstill, bring_to_a_standstill
from scheduling.installation.errors import Unusable
from scheduling.models import AuditEntry, Project, User


def restore(path: Path) -> tuple[Header, Standstill]:
    header = archive.verify(path)
    if (header.migrations, header.tables) != (schema.own_migrations(), columns()):
        raise Unusable(
            f"The backup is from Rota {header.version}, whose tables differ from this one's. "
            "Restore it with that version. A later one then upgrades the database as usual."
        )
    its_key = _key_for(header)
    folder.prepare()
    with folder.lock(), schema.lock():
        if schema.pending() is not None:
            _require_empty()
            schema.require_solitude("Nothing can be restored while Rota uses the database")
        with key.switching_to(its_key):
            schema.migrate()
            with tables.long_transaction():
                load(header, archive.read(path))
                return header, bring_to_a_standstill(header.taken_at)


def _key_for(header: Header) -> str:
    """The variable, where it is set, is what every later command will use."""
    found = os.environ.get(key.VARIABLE) or header.key or key.existing()
    advice = f"Set {key.VARIABLE} to the original's key, or put that key in {key.key_file()}."
    if not found:
        raise Unusable(f"The backup does not hold its secret key, and there is none here. {advice}")
    if key.fingerprint_of(found) != header.key_fingerprint:
        advice = f"Unset {key.VARIABLE} to use the key that it holds." if header.key else advice
        raise Unusable(f"The secret key in {key.source()} is not this backup's. {advice}")
    return found


def _require_empty() -> None:
    """Whatever else somebody makes leaves an entry in the audit."""
    if any(model._base_manager.exists() for model in (Project, User, AuditEntry)):
        raise Unusable(
            f"The database at {schema.location()} is not empty, and nothing is overwritten. "
            "Point ROTA_HOME or ROTA_DATABASE_URL at a new one."
        )
