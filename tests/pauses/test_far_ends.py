from datetime import datetime

import pytest

from scheduling.actions.toggles import switch_off
from scheduling.models import Pause
from scheduling.shapes import Invalid
from tests.support.factories import ADMIN, make_job


def test_a_pause_ends_within_the_last_year_in_utc_whatever_its_zone(db):
    job = make_job()
    with pytest.raises(Invalid, match=r"^until: This is too far ahead"):
        switch_off(job, by=ADMIN, until=datetime.fromisoformat("9899-12-31T19:00-05:00"))
    last = datetime.fromisoformat("9900-01-01T08:59+09:00")
    switch_off(job, by=ADMIN, until=last)
    assert Pause.objects.get().ends_at == last
