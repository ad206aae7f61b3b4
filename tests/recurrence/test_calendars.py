from datetime import date

from scheduling.recurrence import Calendar, countries, markets, subdivisions

ENGLAND = Calendar.parse(
    {
        "country": "uk",
        "subdivision": "england",
        "holidays": ["2027-12-31", "2027-12-30"],
        "open_days": ["2027-01-02", "2027-12-30", "2027-05-03"],
    }
)


def test_places_are_stored_by_their_codes():
    assert (ENGLAND.country, ENGLAND.subdivision) == ("GB", "ENG")
    assert Calendar.parse({"country": "United States", "market": "nyse"}).dump() == {
        "country": "US",
        "market": "XNYS",
    }


def test_a_closed_day_says_why():
    assert ENGLAND.why_closed(date(2027, 3, 29)) == "Easter Monday"
    assert ENGLAND.why_closed(date(2027, 1, 9)) == "Saturday"
    assert ENGLAND.why_closed(date(2027, 12, 31)) == "Extra closed date"
    assert ENGLAND.why_closed(date(2027, 1, 5)) is None


def test_holidays_are_named_in_english():
    assert Calendar.parse({"country": "DE"}).why_closed(date(2027, 1, 1)) == "New Year's Day"


def test_an_open_date_wins_over_everything():
    assert all(map(ENGLAND.is_business_day, ENGLAND.open_days))


def test_neighbouring_business_days_step_over_a_long_weekend():
    assert ENGLAND.next_business_day(date(2027, 3, 25)) == date(2027, 3, 30)
    assert ENGLAND.previous_business_day(date(2027, 3, 30)) == date(2027, 3, 25)


def test_a_country_and_a_market_both_close_days():
    both = Calendar.parse({"country": "US", "market": "NYSE"})
    assert both.why_closed(date(2027, 3, 26)) == "Good Friday"
    assert both.why_closed(date(2027, 11, 11)) == "Veterans Day"


def test_a_form_can_list_the_places():
    assert countries()["GB"] == "United Kingdom"
    assert subdivisions("GB")["SCT"] == "Scotland"
    assert markets()["XNYS"] == "New York Stock Exchange"
