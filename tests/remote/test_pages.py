import re

import pytest
from django.urls import reverse

from scheduling.models import Agent
from scheduling.sealing import unseal
from tests.pages.conftest import visitor  # noqa: F401
from tests.pages.html import Page
from tests.remote.support import Remote, private_agent

BROKER = "redis://:hush@127.0.0.1:1/0"


@pytest.fixture
def admin(visitor):  # noqa: F811
    return visitor


def token_in(text):
    return re.search(r"ROTA_AGENT_TOKEN=(\S+) rota agent --url http://testserver", text)[1]


def test_an_added_agent_is_followed_from_its_line_to_its_revocation(admin, clock):
    def shown():
        return " ".join(cell.text for cell in admin.open(reverse("agents")).root.all("td"))

    typed = {"name": "far-1", "group": "far"}
    token = token_in(Page(admin.submit(reverse("agent-new"), typed)).text)
    assert "Another agent has this name" in admin.refused(reverse("agent-new"), typed).text
    assert "Not started" in shown()
    Remote(token).greet()
    assert "On far-1 Online far far.example 1.0 Asia/Tokyo 0 of 4" in shown()
    pk = Agent.objects.get().pk
    admin.press(reverse("agent-toggle", args=[pk]) + "?to=off")
    clock.advance("1m")
    assert "Off far-1 Silent" in shown()
    assert "Revoke “far-1”?" in admin.press(reverse("agent-revoke", args=[pk]))
    admin.confirm(reverse("agent-revoke", args=[pk]))
    assert "far-1 Revoked" in shown()
    Remote(token_in(admin.confirm(reverse("agent-token", args=[pk])))).greet()
    assert "far-1 Online" in shown()


def test_a_brokers_url_is_write_only(admin):
    refused = admin.submit(reverse("fleet-new"), {"name": "f", "broker": BROKER, "queue": "a b"})
    assert (refused.status_code, b"hush" in refused.content) == (422, False)
    page = admin.save(reverse("fleet-new"), {"name": "f", "broker": BROKER})
    assert "celery -A agents.fleet worker -Q rota" in page.text
    url = reverse("fleet-edit", args=[Agent.objects.get().pk])
    assert b"hush" not in admin.client.get(url).content
    admin.save(url, {"capacity": "20"})
    fleet = Agent.objects.get()
    assert (fleet.capacity, unseal(fleet.broker)) == (20, BROKER)


def test_the_list_costs_the_same_for_one_agent_and_for_many(admin):
    Remote(private_agent()[1]).greet()
    few = len(admin.queries(reverse("agents")))
    for number in range(10):
        Remote(private_agent(f"more-{number}", f"group-{number}")[1]).greet()
    assert len(admin.queries(reverse("agents"))) == few
