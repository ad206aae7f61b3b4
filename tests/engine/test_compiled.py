from datetime import timedelta

import pytest

from scheduling.engine.compiled import Compiled, given_ids
from scheduling.models import Job
from tests.support.factories import make_job

HOUR = timedelta(hours=1)

pytestmark = pytest.mark.django_db


def test_a_compiled_query_answers_as_the_orm_would_at_any_time(clock):
    def around(time):
        jobs = Job.objects.filter(next_due_at__gt=time - HOUR, next_due_at__lte=time + HOUR / 2)
        return jobs.order_by("pk").values_list("name", "next_due_at", "chained")

    make_job("nine", "0 9 * * *")
    make_job("ten", "0 10 * * *")
    compiled, times = Compiled(around), [clock.now + n * HOUR / 2 for n in range(-1, 7)]
    answers = [compiled(time) for time in times]
    assert answers == [list(around(time)) for time in times]
    assert [len(answer) for answer in answers] == [0, 1, 1, 2, 1, 1, 0, 0]


def test_a_compiled_query_takes_any_number_of_ids(clock):
    names = Compiled(lambda _: Job.objects.filter(pk__in=given_ids()).values_list("name"))
    job = make_job("wanted")
    other = make_job("other")
    assert names(ids=[]) == []
    assert names(ids={job.pk, *range(other.pk + 1, other.pk + 50_000)}) == [("wanted",)]
