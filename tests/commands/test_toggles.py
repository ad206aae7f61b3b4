from datetime import UTC, datetime

import pytest

from scheduling.models import Pause
from tests.support.factories import make_job


@pytest.fixture(autouse=True)
def _job(db, clock, settings):
    settings.ROTA_HOST_TIMEZONE = "Asia/Tokyo"
    make_job("load")


@pytest.mark.parametrize("scope", ["project", "operation", "schedule", "job"])
def test_each_scope_is_switched_off_and_on(rota, clock, scope):
    target = ["warehouse"] if scope == "project" else ["warehouse", f"--{scope}=load"]
    assert rota("disable", *target, "--reason=Repairs").out.endswith("is off.\n")
    pause = Pause.objects.active(clock.now).get()
    assert (pause.scope, pause.reason, pause.ends_at) == (scope, "Repairs", None)
    assert rota("enable", *target).out.endswith("is on.\n")
    assert not Pause.objects.active(clock.now)


@pytest.mark.parametrize("until", ["90m", "2030-03-04T19:00", "2030-03-04 11:00+01:00"])
def test_until_is_a_duration_or_a_time(rota, until):
    assert "until 2030-03-04 19:00:00 JST" in rota("disable", "warehouse", "--until", until).out
    assert Pause.objects.get().ends_at == datetime(2030, 3, 4, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    "option",
    [
        *(
            f"--until={end}"
            for end in ("soon", "2020-01-01", "9999-12-31T23:00Z", "9999-12-31T22:00")
        ),
        "--job=",
    ],
)
def test_bad_input_switches_nothing_off(rota, option):
    assert rota("disable", "warehouse", option).code == 2
    assert not Pause.objects.exists()


@pytest.mark.parametrize("part", ["--job=load", "--schedule=load"])
def test_enabling_says_what_still_holds_it(rota, part):
    rota("disable", "warehouse")
    assert "still held: the project was switched off" in rota("enable", "warehouse", part).out
