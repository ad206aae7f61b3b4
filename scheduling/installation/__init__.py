"""Gets the data folder, the database and the secret key ready for a process to use."""

from scheduling.installation import folder, key, schema
from scheduling.installation.errors import Unusable

__all__ = ["Unusable", "open_installation"]


def open_installation(*, create: bool) -> None:
    """Raises `Unusable`. With nothing to migrate it takes no lock and writes nothing."""
    pending = schema.pending()
    if pending is None and not create:
        raise Unusable(
            f"There is no database yet at {schema.location()}. "
            "`rota serve` or `rota apply` creates it."
        )
    folder.prepare()
    # The fingerprint is written last, so it also shows that the first set-up was completed.
    if pending == set() and (fingerprint := key.stored_fingerprint()):
        key.load(fingerprint)
        return
    with folder.lock(), schema.lock():
        exists = schema.pending() is not None
        fingerprint = key.load(key.stored_fingerprint() if exists else "")
        schema.migrate()
        key.store_fingerprint(fingerprint)
