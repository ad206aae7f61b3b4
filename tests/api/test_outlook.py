"""The forecast and the timeline."""

from datetime import timedelta

import pytest

from scheduling.models import Role
from tests.access.support import member
from tests.api.support import Api
from tests.insight.support import job_taking, record
from tests.support.factories import make_project


def test_the_forecast_names_late_and_skipped_runs_with_their_cause(agent, api):
    job_taking(14, "first", queue="db")
    second = job_taking(1, "second", queue="db")
    job_taking(90, "slow", "0 12,13 * * *")
    week = api("GET /forecast")
    assert (week["runs"], week["late"], week["dropped"]) == (28, 7, 7)
    late, skipped = week["troubles"]
    assert late == {
        "job_id": second.pk,
        "job": "second",
        "project": second.project.name,
        "fate": "late",
        "reason_code": "queue",
        "reason": "it waits in the queue “db” behind a run of “first”",
        "first_due_at": "2030-03-04T09:00:00Z",
        "count": 7,
        "longest_wait_seconds": 14 * 60,
    }
    assert (skipped["fate"], skipped["reason_code"]) == ("skipped", "overlap")
    [demand] = week["demand"]
    assert (demand["peaks"][:3], demand["means"][0]) == ([1, 0, 0], 0.25)
    assert api("GET /forecast?limit=1")["more_troubles"] == 1


def test_the_forecast_names_no_job_of_a_hidden_project(agent):
    job_taking(14, "secret", project=make_project("hidden"), queue="shared/db")
    own = job_taking(1, "second", queue="shared/db")
    week = Api(member(Role.VIEWER, own.project).user)("GET /forecast")
    assert (week["runs"], week["late"]) == (7, 7)
    assert "secret" not in str(week)


def test_the_timeline_has_the_past_as_it_ran_and_the_future_as_planned(clock, api):
    job = job_taking(14, "load")
    failed = record(job, clock.now - timedelta(hours=2), 5, "failed")
    [track] = api("GET /timeline")["items"]
    assert (track["id"], track["usual_seconds"]) == (job.pk, 14 * 60)
    assert [list(bar.values()) for bar in track["bars"]] == [
        ["failed", "2030-03-04T06:30:00Z", "2030-03-04T06:35:00Z", 1, failed.pk],
        ["planned", "2030-03-04T09:00:00Z", "2030-03-04T09:14:00Z", 1, None],
    ]
    api(f"POST /toggles/job/{job.pk}/off", {})
    [track] = api("GET /timeline?start=2030-03-05T00:00Z&end=2030-03-07T00:00Z")["items"]
    assert [bar["kind"] for bar in track["bars"]] == ["paused", "paused"]
    assert [pause["ends_at"] for pause in track["pauses"]] == [None]


def test_the_timeline_is_paged_and_filtered(clock, api):
    first, second = job_taking(1, "first"), job_taking(1, "second")
    assert api("GET /timeline?limit=1")["next"] == first.pk
    for asked in (f"cursor={first.pk}", "q=second"):
        assert [each["id"] for each in api(f"GET /timeline?{asked}")["items"]] == [second.pk]


@pytest.mark.parametrize(
    "asked",
    [
        "end=2030-03-01T00:00Z",
        "end=2031-01-01T00:00Z",
        "start=9999-12-31T23:00Z",
        "start=0001-01-01T00:00Z",
        "start=soon",
        "stat=2030-03-01T00:00Z",
    ],
)
def test_a_stretch_that_cannot_be_shown_is_refused(clock, api, asked):
    job_taking(1, "load")
    assert api.status(f"GET /timeline?{asked}") == 422
