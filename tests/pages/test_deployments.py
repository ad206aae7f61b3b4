import pytest

from scheduling.actions.schedules import delete_schedule
from scheduling.actions.toggles import switch_off
from scheduling.models import Environment, Queue
from tests.deployment.support import edit_job, make_environment, pinned, release, retime, revise
from tests.pages.html import Page
from tests.support.factories import ADMIN, make_job, make_operation, make_schedule

ALL = {"all": "yes"}


@pytest.fixture
def job(visitor):
    return make_job("load", environment=make_environment().name)


@pytest.fixture
def url(job):
    return f"/projects/{job.project_id}/deployments/{job.environment_id}/"


def test_an_environment_is_added_renamed_and_deleted(visitor):
    assert "Deploys by hand" in visitor.save("/environments/new/", {"name": "test"}).text
    url = f"/environments/{Environment.objects.get(name='test').pk}/"
    assert "Another environment has" in visitor.refused(f"{url}edit/", {"name": "default"}).text
    visitor.save(f"{url}edit/", {"name": "QA", "deploy": "on_save"})
    assert "QAOn save" in visitor.open("/environments/").text_of("list")
    visitor.confirm(f"{url}delete/")
    assert len(visitor.open("/environments/").row_ids()) == 1


def test_a_job_says_that_it_is_not_deployed_and_then_that_changes_wait(visitor, job):
    def shown():
        return visitor.open("/jobs/").text_of("list"), visitor.open(f"/jobs/{job.pk}/").text

    switch_off(job.project, by=ADMIN)
    row, page = shown()
    assert ("Not deployed" in row, "is not deployed in production" in page) == (True, True)
    for edit in (lambda: revise(job.operation), lambda: retime(job.schedule, "5 * * * *")):
        release(job.environment)
        assert "deployed" not in "".join(shown())
        edit()
        row, page = shown()
        assert ("Undeployed changes" in row, "has undeployed changes" in page) == (True, True)


def test_a_job_is_shown_as_held_by_the_schedule_in_force(visitor, job):
    release(job.environment)
    edit_job(job, schedule=make_schedule("other").name)
    switch_off(job.schedule, by=ADMIN)
    assert "Held by schedule" in visitor.open("/jobs/").text


def test_the_tab_shows_a_diff_as_text_and_deploys_it(visitor, job, url):
    release(job.environment)
    revise(job.operation, "echo <b>new</b>")
    retime(job.schedule, "5 * * * *")
    review = visitor.open(f"/projects/{job.project_id}/deployments/").find("review")
    added, removed = ([line.text for line in review.all(tag)] for tag in ("ins", "del"))
    assert {"+ command: echo <b>new</b>", "+ expression: 5 * * * *"} < set(added)
    assert "− command: echo hello" in removed
    page = visitor.save(url, ALL)
    assert "Deployed 1 operation and 1 job By ada" in page.text_of("release-2")
    assert page.find("review") is None


def test_only_the_selected_operations_are_deployed(visitor, job, url):
    make_job("other", environment="production")
    assert "Select the operations first" in visitor.refused(url, {}).text
    visitor.save(url, {"id": job.operation_id})
    assert pinned(job.environment) == {"load": 1}


def test_a_stale_diff_is_refused_and_replaced(visitor, job, url):
    stale = visitor.open(url).form_data(ALL)
    revise(job.operation, "echo unseen")
    page = Page(visitor.client.post(url, stale.dict()))
    assert "no longer those that you saw" in page.text_of("refusals")
    assert "echo unseen" in page.text_of("review")
    assert visitor.client.post(url, ALL).status_code == 422
    assert pinned(job.environment) == {}


def test_promoting_and_rolling_back(visitor, job, url):
    release(job.environment)
    revise(job.operation)
    visitor.save(f"{url}promote/{Environment.objects.get(name='default').pk}/", ALL)
    assert pinned(job.environment) == {"load": 2}
    assert "Rolled back 1 operation to release 1" in visitor.save(f"{url}releases/1/", ALL).text
    assert pinned(job.environment) == {"load": 1}
    for missing in ("releases/9/", f"promote/{job.environment_id}/"):
        assert visitor.client.get(url + missing).status_code == 404


def test_no_query_runs_for_each_change_release_or_job(visitor, job, url):
    def counts(size):
        jobs = [make_job(f"{size}-{n}", environment="production") for n in range(size)]
        for each in jobs:
            release(job.environment, operation_ids=[each.operation_id])
            revise(each.operation)
            retime(each.schedule, "5 * * * *")
        return [len(visitor.queries(page)) for page in (url, f"{url}releases/1/", "/jobs/")]

    assert counts(2) == counts(6)


def test_a_deleted_environment_takes_its_queues_and_pauses_with_it(visitor):
    test = make_environment("test", "on_save")
    make_operation(queue="mainframe")
    queue = Queue.objects.get(environment=test)
    switch_off(queue, by=ADMIN, reason="Stocktaking")
    switch_off(test, by=ADMIN, reason="Stocktaking")
    assert visitor.open("/pauses/").text.count("Stocktaking") == 2
    assert f'"/queues/{queue.pk}/"' in visitor.client.get("/search/?q=mainframe").text
    visitor.confirm(f"/environments/{test.pk}/delete/")
    assert "Stocktaking" not in visitor.open("/pauses/").text
    assert f'"/queues/{queue.pk}/"' not in visitor.client.get("/search/?q=mainframe").text
    assert visitor.client.get(f"/queues/{queue.pk}/").status_code == 404


def test_a_job_held_by_a_deleted_schedule_says_how_to_go_on(visitor, job):
    release(job.environment)
    deployed = job.schedule
    edit_job(job, schedule=make_schedule("other").name)
    switch_off(deployed, by=ADMIN)
    delete_schedule(deployed, by=ADMIN)
    page = f"/jobs/{job.pk}/"
    assert "Deploy the job to start it again" in visitor.open(page).text
    for url in ("/jobs/", page):
        assert f'"/schedules/{deployed.pk}/"' not in visitor.client.get(url).text
    release(job.environment)
    assert "Held by" not in visitor.open(page).text
