"""Every table of the installation, found from the models so that a new one is never left out."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.models import Field, Model

# Rows fetched at a time. One may hold a megabyte of output.
CHUNK = 100


def every_table() -> dict[str, type[Model]]:
    models = apps.get_models(include_auto_created=True)
    return {m._meta.db_table: m for m in models if m._meta.managed and not m._meta.proxy}


def fields_of(model: type[Model]) -> "list[Field[Any, Any]]":
    return [field for field in model._meta.concrete_fields if not field.generated]


@contextmanager
def long_transaction() -> Iterator[None]:
    with transaction.atomic():
        _be_patient()
        yield


@contextmanager
def snapshot() -> Iterator[None]:
    """All reads see one instant, and no writer waits."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                _be_patient()
                yield
            return
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _be_patient() -> None:
    """A slow disk is not a frozen client."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
