from datetime import timedelta

from scheduling.engine.usual import usual_durations, usual_durations_of_operations
from tests.insight.support import record
from tests.support.factories import make_job


def test_the_usual_duration_is_the_median_of_the_latest_five_successes(clock):
    job, new = make_job(), make_job("new")
    for minutes in (90, 90, 90, 90, 10, 11, 500, 12, 13):
        record(job, clock.now, minutes)
    for _ in range(3):
        record(job, clock.now, 1, "failed")
        record(job, clock.now, 1, origin="restart")
    assert usual_durations([job.pk, new.pk]) == {job.pk: timedelta(minutes=12)}
    operations = usual_durations_of_operations([job.operation_id])
    assert operations == {job.operation_id: timedelta(minutes=12)}
