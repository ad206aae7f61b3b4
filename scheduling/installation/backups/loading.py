"""Replaces every table's rows with a backup's. Call it in a transaction."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models

from scheduling.installation import tables
from scheduling.installation.backups.archive import Damaged, Header
from scheduling.installation.errors import Unusable

_BATCH_BYTES = 2**20
_AS_IN_JSON = (models.IntegerField, models.CharField, models.TextField, models.BooleanField)


def load(header: Header, lines: Iterable[tuple[Any, int]]) -> None:
    """Foreign keys are checked at the commit, so the order of tables does not matter."""
    every = tables.every_table()
    coming, table = dict(every), None
    _execute(f"DELETE FROM {connection.ops.quote_name(name)}" for name in every)
    for line, size in lines:
        if isinstance(line, list) and table:
            table.add(line, size)
        elif isinstance(line, str) and line in coming:
            if table:
                table.flush()
            table = _Table(coming.pop(line), header.tables[line])
        else:
            raise Damaged.because("a line is neither a table nor a row")
    if coming or table is None:
        raise Damaged.because(f"the table {min(coming)} is missing")
    table.flush()
    _execute(connection.ops.sequence_reset_sql(no_style(), list(every.values())))


class _Table:
    def __init__(self, model: type[models.Model], columns: list[str]) -> None:
        by_name = {field.attname: field for field in tables.fields_of(model)}
        fields = [by_name[name] for name in columns]
        quote = connection.ops.quote_name
        self._name, self._width = model._meta.db_table, len(fields)
        self._insert = (
            f"INSERT INTO {quote(self._name)} ({', '.join(quote(str(f.column)) for f in fields)}) "
            f"VALUES ({', '.join(['%s'] * len(fields))})"
        )
        self._converted = [
            (index, field)
            for index, field in enumerate(fields)
            if not isinstance(field.target_field if field.is_relation else field, _AS_IN_JSON)  # type: ignore[attr-defined]
        ]
        self._rows: list[list[Any]] = []
        self._size = 0

    def add(self, row: list[Any], size: int) -> None:
        if len(row) != self._width:
            raise Damaged.because(f"a row of {self._name} has the wrong number of cells")
        try:
            for index, field in self._converted:
                if row[index] is not None:
                    row[index] = field.get_db_prep_save(field.to_python(row[index]), connection)
        except (ValidationError, TypeError, ValueError):
            raise Damaged.because(f"a row of {self._name} cannot be read") from None
        self._rows.append(row)
        self._size += size
        if self._size >= _BATCH_BYTES:
            self.flush()

    def flush(self) -> None:
        try:
            with connection.cursor() as cursor:
                cursor.executemany(self._insert, self._rows)
        except (DataError, IntegrityError) as error:
            cause = str(error).partition("\n")[0]
            raise Unusable(f"The database refuses a row of {self._name}: {cause}.") from None
        self._rows, self._size = [], 0


def _execute(statements: Iterable[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
