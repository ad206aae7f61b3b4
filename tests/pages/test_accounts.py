import pytest
from django.urls import reverse

from scheduling.actions.first_administrator import issue_setup_token
from scheduling.models import Job, User
from tests.pages.html import Page
from tests.support.factories import HandDrivenAgent, make_job, make_process

pytestmark = pytest.mark.django_db
ACCOUNT = {"username": "ada", "password1": "a long phrase", "password2": "a long phrase"}


def test_the_setup_link_creates_the_administrator_once(client):
    link = reverse("setup", args=[issue_setup_token()])
    assert "No jobs yet" in client.post(link, ACCOUNT, follow=True).text
    assert client.post(link, ACCOUNT | {"username": "eve"}).status_code == 403
    assert [*User.objects.values_list("username", "is_superuser")] == [("ada", True)]


def test_a_weak_password_is_refused_and_the_link_still_works(client):
    link = reverse("setup", args=[issue_setup_token()])
    page = Page(client.post(link, ACCOUNT | {"password1": "abc", "password2": "abc"}))
    assert "too short" in page.text
    assert page.form_data()["username"] == "ada"
    assert client.post(link, ACCOUNT).status_code == 302


def test_a_refresh_after_signing_out_gets_no_sign_in_form(client):
    assert client.get("/jobs/", headers={"HX-Request": "true"}).status_code == 401


def test_somebody_who_has_no_role_changes_nothing(visitor):
    job = make_job()
    visitor.client.force_login(User.objects.create_user("guest"))
    for action in ("delete", "edit"):
        posted = {"confirmed": "yes", "name": "other"}
        assert visitor.client.post(f"/jobs/{job.pk}/{action}/", posted).status_code == 404
    assert Job.objects.get().name == "job"


def test_the_banner_names_what_is_not_alive(visitor):
    assert "No scheduler is alive" in visitor.open("/jobs/").text_of("banner")
    assert visitor.client.get("/health").status_code == 503
    assert visitor.client.get("/health/web").status_code == 200

    make_process("scheduler")
    assert visitor.open("/runs/").text_of("banner").startswith("No agent is alive")
    assert visitor.client.get("/health").status_code == 200

    HandDrivenAgent()
    assert visitor.open("/projects/new/").text_of("banner") == ""


@pytest.mark.parametrize("url", ["/jobs/7/", f"/runs/{10**30}/", "/schedules/new/?project=x"])
def test_a_wrong_address_gets_a_plain_page(visitor, url):
    response = visitor.client.get(url)
    assert response.status_code == 404
    assert "There is nothing here" in response.text
