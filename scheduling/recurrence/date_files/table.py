"""The dates in a CSV file, wherever its date column is."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from scheduling.recurrence.date_files.cells import Reading, read_cell
from scheduling.recurrence.words import MONTH_NAMES, day_date

_DELIMITERS = ("\t", ";", ",", "|")
_SAMPLE_ROWS = 200
_MOST_ROWS = 100_000
_MOST_COLUMNS = 50
_LONGEST_CLOSURE = timedelta(days=366)
_MOST_TITLE_ROWS = 6
_DATE_HEADING = re.compile(r"^\D*(date|datum|fecha|from|start)\D*$", re.IGNORECASE)
_START_HEADING = re.compile(r"(?<![a-z])(from|start|begin|first)", re.IGNORECASE)
_END_HEADING = re.compile(r"(?<![a-z])(to\b|until|end|last)", re.IGNORECASE)
_DAY_NUMBER = re.compile(r"[3-6]\d{4}")
_MONTH = "|".join(name[:3] for name in MONTH_NAMES.values())
_MEANT_AS_A_DATE = re.compile(
    rf"([a-z]+day,? |(mon|tue|wed|thu|fri|sat|sun),? )?"
    rf"(\d+[-/.]\w|\d{{5,}}$|\d\d?(st|nd|rd|th)? ({_MONTH})|\d\d?\.? \w+\.? \d{{4}}"
    rf"|({_MONTH})\w*\.? \d\d?(?!\d))",
    re.IGNORECASE,
)
_ADVICE = "Write dates as year-month-day, like 2027-12-31."


class _Row(NamedTuple):
    line: int
    cells: list[str]
    readings: dict[int, Reading]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def refuse(self, column: int, fault: str) -> ValueError:
        return ValueError(f"Line {self.line}: “{self.cell(column)[:60]}” {fault} {_ADVICE}")


def dates_in(text: str) -> Iterator[date]:
    """Raises `ValueError` with the line, the value and the fix."""
    rows = list(islice(_rows(text, max(_DELIMITERS, key=lambda d: _fit(text, d))), _MOST_ROWS + 1))
    if len(rows) > _MOST_ROWS:
        raise ValueError(f"The file has more than {_MOST_ROWS:,} rows.")
    if not any(row.readings for row in rows):
        for row in rows:
            for column in (at for at, cell in enumerate(row.cells) if _DAY_NUMBER.fullmatch(cell)):
                raise row.refuse(column, "may be a spreadsheet's day number, but is not a date.")
        return
    header, body = _split(rows)
    start, end = _columns(header, body)
    body = [row for row in body if _is_data(row, start)]
    order = _order(body, [start] if end is None else [start, end])
    for row in body:
        first = _date(row, start, order)
        last = _date(row, end, order) if end is not None and row.cell(end) else first
        if end is not None and not first <= last <= first + _LONGEST_CLOSURE:
            raise row.refuse(end, f"is not in the year from {day_date(first)}, where it starts.")
        yield from (first + timedelta(days) for days in range((last - first).days + 1))


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    read = lru_cache(maxsize=4_096)(read_cell)
    try:
        for record in reader:
            cells = [cell.strip() for cell in record[:_MOST_COLUMNS]]
            if any(cells) and not cells[0].startswith("#"):
                readings = {at: found for at, cell in enumerate(cells) if (found := read(cell))}
                yield _Row(reader.line_num, cells, readings)
    except csv.Error as error:
        raise ValueError(f"Line {reader.line_num} cannot be read as CSV: {error}.") from None


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """The right delimiter is the one that leaves the most dates, or else the most cells."""
    sample = list(islice(_rows(text, delimiter), _SAMPLE_ROWS))
    return sum(len(row.readings) for row in sample), sum(len(row.cells) for row in sample)


def _split(rows: list[_Row]) -> tuple[_Row | None, list[_Row]]:
    """The header, if there is one, and the rows below it."""
    first = next(index for index, row in enumerate(rows) if row.readings)
    # A title may hold a date of its own, such as the day of the export.
    for index, (row, below) in enumerate(pairwise(rows[: first + _MOST_TITLE_ROWS])):
        if not row.readings and any(_DATE_HEADING.search(row.cell(at)) for at in below.readings):
            return row, rows[index + 1 :]
    column = min(rows[first].readings)
    while first and _MEANT_AS_A_DATE.match(rows[first - 1].cell(column)):
        first -= 1
    return (rows[first - 1] if first else None), rows[first:]


def _columns(header: _Row | None, body: list[_Row]) -> tuple[int, int | None]:
    """The column of dates, and the column of last days if rows are spans."""
    counts = Counter(column for row in body for column in row.readings)
    names = {column: header.cell(column) if header else "" for column in sorted(counts)}
    starts = [column for column, name in names.items() if _START_HEADING.search(name)]
    ends = [column for column, name in names.items() if _END_HEADING.search(name)]
    if len(starts) == len(ends) == 1 and starts != ends:
        return starts[0], ends[0]
    named = [column for column, name in names.items() if name.lower() == "date"]
    full = [column for column in names if counts[column] * 2 > max(counts.values())]
    if len(named) == 1 or len(full) == 1:
        return (named if len(named) == 1 else full)[0], None
    row = max(body, key=lambda row: len(row.readings))
    raise ValueError(
        f"Line {row.line} has dates in several columns. Head the one to import “date”,"
        " or head two of them “from” and “to”."
    )


def _is_data(row: _Row, column: int) -> bool:
    """Notes, totals and repeated headers are passed over; a mistyped date is not."""
    if column in row.readings:
        return True
    if _MEANT_AS_A_DATE.match(row.cell(column)):
        raise row.refuse(column, "is not a date.")
    if row.readings and not row.cell(column):
        raise row.refuse(min(row.readings), "is not in the same column as the other dates.")
    return False


def _order(body: list[_Row], columns: list[int]) -> int | None:
    """Which half of a `Reading` the file means, if a date such as 25/12/2027 shows it."""
    readings = (row.readings[at] for row in body for at in columns if at in row.readings)
    shown = {
        reading.index(day) for reading in readings if None in reading for day in reading if day
    }
    return shown.pop() if len(shown) == 1 else None


def _date(row: _Row, column: int, order: int | None) -> date:
    reading = row.readings.get(column, Reading(None, None))
    days = list(dict.fromkeys(filter(None, reading if order is None else [reading[order]])))
    if not days:
        raise row.refuse(column, "is not a date.")
    if len(days) > 1:
        raise row.refuse(column, f"could be {day_date(days[0])} or {day_date(days[1])}.")
    return days[0]
