"""The rows that a query gave."""

import csv
import json
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from sqlalchemy import CursorResult

from agents.workers.worker import StepFailed
from scheduling.spreadsheets import inert

MOST_ROWS = 1_000_000
MOST_CSV_BYTES = 20 * 2**20
_SHOWN = 20

Row = Sequence[Any]


class Result:
    def __init__(self, cursor: CursorResult[Any]) -> None:
        self.columns = list(cursor.keys())
        self.rows: Sequence[Row] = cursor.fetchmany(MOST_ROWS + 1)
        cursor.close()
        if len(self.rows) > MOST_ROWS:
            raise StepFailed(f"A query may give at most {MOST_ROWS:,} rows.")

    def first_row(self) -> dict[str, Any]:
        """Without rows, every column is null. Decimals become floats, as a check's numbers are."""
        cells = self.rows[0] if self.rows else [None] * len(self.columns)
        plain = (float(cell) if isinstance(cell, Decimal) else cell for cell in cells)
        return dict(zip(self.columns, plain, strict=True))

    def cell(self, column: str) -> Any:
        """Of the first row. Databases change the case of names, so any case will do."""
        names = [name.lower() for name in self.columns]
        if column.lower() not in names:
            raise StepFailed(f"It cannot hand on “{column}”: the result has no such column.")
        if not self.rows:
            raise StepFailed(f"It cannot hand on “{column}”: the result has no rows.")
        return self.rows[0][names.index(column.lower())]

    def rows_not_in(self, other: "Result") -> list[Row]:
        """In any order, but a row that comes twice must be matched twice."""
        unmatched, extra = Counter(map(_comparable, other.rows)), []
        for row in self.rows:
            unmatched[key := _comparable(row)] -= 1
            if unmatched[key] < 0:
                extra.append(row)
        return extra

    def show(self, rows: Sequence[Row] | None = None) -> None:
        rows = self.rows if rows is None else rows
        for row in (self.columns, *rows[:_SHOWN]):
            print(*map(as_text, row), sep=" | ")
        if len(rows) > _SHOWN:
            print(f"[and {len(rows) - _SHOWN:,} more]")

    def save_as_csv(self, path: str) -> None:
        # Without the byte-order mark, Excel reads UTF-8 as another encoding.
        with Path(path).open("w", encoding="utf-8-sig", newline="") as file:
            writer, size = csv.writer(file), 0
            for row in (self.columns, *self.rows):
                size += writer.writerow([as_text(inert(cell)) for cell in row])
                if size > MOST_CSV_BYTES:
                    break
        if Path(path).stat().st_size > MOST_CSV_BYTES:
            Path(path).unlink()
            raise StepFailed("Its rows are too many to attach: the limit is 20 MiB.")


def as_text(cell: object) -> str:
    if isinstance(cell, bool | list | dict):
        return json.dumps(cell, default=str, ensure_ascii=False)
    if isinstance(cell, bytes):
        return f"0x{cell.hex()}"
    return "" if cell is None else str(cell)


def _comparable(row: Row) -> tuple[object, ...]:
    """Two databases may give one number, or one date, in different types."""

    def plain(cell: object) -> object:
        if isinstance(cell, float):
            return Decimal(repr(cell))
        if isinstance(cell, datetime) and cell.tzinfo:
            return str(cell.astimezone(UTC).replace(tzinfo=None))
        return cell if cell is None or isinstance(cell, int | Decimal) else as_text(cell)

    return tuple(map(plain, row))
