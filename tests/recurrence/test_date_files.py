from datetime import date

import pytest

from scheduling.recurrence import read_dates
from scheduling.shapes import Invalid


def read(text):
    return [str(day) for day in read_dates(text.encode())]


def ical(*events):
    body = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
    return f"\ufeffBEGIN:VCALENDAR\nVERSION:2.0\n{body}END:VCALENDAR\n".replace("\n", "\r\n")


@pytest.mark.parametrize(
    "text",
    [
        "2027-12-24\n2027-01-02\n2027-12-24",
        "\ufeffdate,name\r\n2027-01-02,Rest\r\n\r\n,\r\n2027-12-24,Eve\r\n",
        "Closed days 2027\n\nName;Day\nRest, at last;02.01.2027\nEve;24.12.2027\nTotal;2\n",
        "Exported,2026-11-30\nName,Date\nRest,2027-01-02\nEve,2027-12-24\n",
        "Rest\t1/2/2027\nEve\t12/24/27\n",
        '"Saturday, January 2, 2027",Rest\n"Fri 24th Dec 2027",Eve\n',
        "January 2, 2027\nDecember 24, 2027\n",
        "2-Jan-27\n20271224\n",
        "date\n2027-01-02 00:00:00\n2027-12-24T00:00:00Z\n",
        "added,date\n2026-05-05,2027-01-02\n2026-05-06,2027-12-24\n",
        "# from the office\n2027/01/02\r2027/12/24\r",
    ],
)
def test_a_table_is_read_however_it_was_saved(text):
    assert read(text) == ["2027-01-02", "2027-12-24"]


def test_rows_with_a_start_and_an_end_cover_every_day_between():
    text = "Name,From,To\nBreak,2027-12-30,2028-01-01\nRest,2027-05-03,\n"
    assert read(text) == ["2027-05-03", "2027-12-30", "2027-12-31", "2028-01-01"]


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ("DTSTART;VALUE=DATE:20271224", ["2027-12-24"]),
        ("DTSTART;VALUE=DATE:20271224\nDTEND;VALUE=DATE:20271226", ["2027-12-24", "2027-12-25"]),
        ("DTSTART;VALUE=DATE:20271224\nDURATION:P2D", ["2027-12-24", "2027-12-25"]),
        ("DTSTART:20271224T220000\nDTEND:20271225T020000", ["2027-12-24", "2027-12-25"]),
        ("DTSTART;TZID=Asia/Tokyo:20271224T000000\nDTEND:20271224T150000Z", ["2027-12-24"]),
        (
            "DTSTART;VALUE=DATE:20271125\nRRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=4TH;COUNT=3\n"
            "EXDATE;VALUE=DATE:20281123\nRDATE;VALUE=DATE:20281124",
            ["2027-11-25", "2028-11-24", "2029-11-22"],
        ),
        (
            "DTSTART;TZID=Asia/Tokyo:20270101T000000\nRRULE:FREQ=YEARLY;UNTIL=20271231T150000Z",
            ["2027-01-01", "2028-01-01"],
        ),
    ],
)
def test_an_event_gives_the_days_it_covers(event, expected):
    assert read(ical(event)) == expected


@pytest.mark.parametrize("ending", ["\n", "\r", " \r\n\r\n"])
def test_events_are_read_whatever_ends_their_lines(ending):
    assert read(ical("DTSTART;VALUE=DATE:20271224").replace("\r\n", ending)) == ["2027-12-24"]


def test_an_endless_yearly_event_is_spelled_out_to_2100():
    days = read_dates(ical("DTSTART;VALUE=DATE:19701225\nRRULE:FREQ=YEARLY").encode())
    assert days == [date(year, 12, 25) for year in range(1970, 2101)]


def test_moved_and_cancelled_events_leave_their_days_open():
    text = ical(
        "UID:a\nDTSTART;VALUE=DATE:20270501\nRRULE:FREQ=YEARLY;COUNT=2",
        "UID:a\nRECURRENCE-ID;VALUE=DATE:20270501\nDTSTART;VALUE=DATE:20270503",
        "UID:b\nDTSTART;VALUE=DATE:20270601\nSTATUS:CANCELLED",
    )
    assert read(text) == ["2027-05-03", "2028-05-01"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("date\n01/02/2027\n", "Line 2: “01/02/2027” could be 1 February 2027 or 2 January 2027"),
        ("13/01/2027\n01/13/2027\n01/02/2027\n", "Line 3: “01/02/2027” could be"),
        ("2027-01-01\n2027-02-30\n", "Line 2: “2027-02-30” is not a date"),
        ("2027-01\n2027-01-01\n", "Line 1: “2027-01” is not a date"),
        ("2027-01-01\n25 December\n", "Line 2: “25 December” is not a date"),
        ("2027-01-01,2027-01-02\n2027-02-01,2027-02-02\n", "several columns"),
        ("from,to\n2027-02-02,2027-02-01\n", "is not in the year from 2 February 2027"),
        ("name\nChristmas\n", "holds no dates"),
        ("date,name\n46388,Rest\n", "Line 2: “46388” may be a spreadsheet's day number"),
        ("", "holds no dates"),
        ("BEGIN:VCALENDAR\nBEGIN:VEVENT\n", "iCalendar file"),
        (ical("SUMMARY:Party\nDTSTART:soon"), "cannot be read"),
        (ical("SUMMARY:Party"), "The event “Party” cannot be read"),
        (ical("DTSTART:20270101\nRRULE:FREQ=DAILY"), "more than 20,000 dates"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(Invalid, match=cause):
        read(text)


def test_a_file_that_is_not_utf8_or_is_too_large_is_refused():
    with pytest.raises(Invalid, match="Save it as UTF-8"):
        read_dates("2027-01-01".encode("utf-16"))
    with pytest.raises(Invalid, match="larger than 20 MiB"):
        read_dates(b"\n" * (20 * 2**20 + 1))
