"""Dates from an iCalendar or CSV file."""

from datetime import date

from scheduling.recurrence.date_files import events, table
from scheduling.recurrence.fields import MOST_DATES
from scheduling.shapes import Invalid

_MOST_MIB = 20


def read_dates(data: bytes) -> list[date]:
    """Ascending and without repeats. Raises `Invalid`."""
    if len(data) > _MOST_MIB * 2**20:
        raise Invalid.at(message=f"The file is larger than {_MOST_MIB} MiB.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Invalid.at(message="The file is not UTF-8 text. Save it as UTF-8.") from None
    reader = events if text.lstrip()[:15].upper() == "BEGIN:VCALENDAR" else table
    dates = set()
    try:
        for day in reader.dates_in(text):
            dates.add(day)
            if len(dates) > MOST_DATES:
                raise ValueError(f"The file holds more than {MOST_DATES:,} dates.")
    except ValueError as error:
        raise Invalid.at(message=str(error)) from None
    if not dates:
        raise Invalid.at(message="The file holds no dates. Write them like 2027-12-31.")
    return sorted(dates)
