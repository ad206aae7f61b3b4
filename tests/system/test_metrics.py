import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from prometheus_client.parser import text_string_to_metric_families

from scheduling.engine.notice import notice
from scheduling.engine.prune import prune
from scheduling.models import Run
from tests.support.factories import make_job, make_jobs, make_schedule, tick


@pytest.fixture
def scrape(client, settings, agent):
    settings.ROTA_METRICS_TOKEN = "letters"

    def figures():
        response = client.get("/metrics", headers={"Authorization": "Bearer letters"})
        families = text_string_to_metric_families(response.text)
        samples = (sample for family in families for sample in family.samples)
        return {" ".join([each.name, *each.labels.values()]): each.value for each in samples}

    return figures


def test_they_need_the_token(visitor, settings):
    assert visitor.client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.ROTA_METRICS_TOKEN = "letters"
    for given in ("", "Bearer ", "Bearer other", "Bearer é", "Basic letters"):
        assert visitor.client.get("/metrics", headers={"Authorization": given}).status_code == 401


def test_pruning_turns_no_counter_back(scrape, agent, clock):
    make_job()
    for time, state in ("09:00:00.2", "failed"), ("10:00:02", "failed"), ("11:00", "succeeded"):
        clock.set(time)
        agent.work(state)
        notice(clock.now)
        notice(clock.now)
    expected = {
        "rota_runs_total warehouse failed": 2,
        "rota_runs_total warehouse succeeded": 1,
        "rota_runs_total warehouse lost": 0,
        "rota_lateness_seconds_bucket 0.1": 1,
        "rota_lateness_seconds_bucket 1.0": 2,
        "rota_lateness_seconds_bucket +Inf": 3,
        "rota_lateness_seconds_sum": 2.2,
    }
    clock.advance("100d")
    prune(clock.now)
    assert Run.objects.count() == 1
    assert expected.items() <= scrape().items()


def test_they_show_lag_backlog_and_capacity(scrape, agent, clock):
    make_jobs(3, make_schedule())
    clock.set("09:00:07")
    assert scrape()["rota_scheduler_lag_seconds"] == 7
    tick()
    agent.claim(1)
    assert {
        "rota_scheduler_lag_seconds": 0,
        "rota_live_runs waiting": 2,
        "rota_group_backlog built-in": 2,
        "rota_group_running built-in": 1,
        "rota_group_capacity built-in": 4,
        "rota_group_longest_wait_seconds built-in": 7,
        "rota_processes agent": 1,
        "rota_processes scheduler": 0,
    }.items() <= scrape().items()


@pytest.mark.parametrize("jobs", [1, 30])
def test_a_scrape_takes_the_same_few_queries(scrape, agent, clock, jobs):
    make_jobs(jobs, make_schedule())
    clock.set("09:00")
    agent.work()
    with CaptureQueriesContext(connection) as queries:
        scrape()
    assert len(queries) == 8
