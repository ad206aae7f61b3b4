"""Says why the database failed, in words that anybody may be shown."""

from django.db import OperationalError


def describe(error: OperationalError) -> str:
    cause = error.__cause__
    full_on_sqlite = getattr(cause, "sqlite_errorname", "") == "SQLITE_FULL"
    if full_on_sqlite or getattr(cause, "sqlstate", "") == "53100":
        return "The database's disk is full, so nothing was saved. Try again once there is room."
    return "The database is not answering. Try again."
