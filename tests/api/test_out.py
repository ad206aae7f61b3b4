"""CSV files and calendar feeds."""

import csv
import io
import re
from datetime import UTC, datetime

import icalendar
from asgiref.sync import async_to_sync

from console.lists import download
from scheduling.actions.members import set_role
from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off
from scheduling.models import Role, Token
from tests.access.support import member
from tests.access.test_routes import HIDDEN, address, guarded_routes, world  # noqa: F401
from tests.support.factories import ADMIN, make_job, make_project


def rows_at(client, url):
    response = client.get(url)

    async def whole():
        return b"".join([piece async for piece in response.streaming_content])

    return list(csv.DictReader(io.StringIO(async_to_sync(whole)().decode("utf-8-sig"))))


def feed_of(client, project):
    dialog = client.post(f"/projects/{project.pk}/feed/", {"confirmed": "yes"}).text
    client.logout()
    return re.search(r"/api/v1/feeds/[\w-]+\.ics", dialog)[0]


def events_at(client, url):
    events = icalendar.Calendar.from_ical(client.get(url).content).walk("VEVENT")
    return [(event.start, str(event["summary"])) for event in events]


def test_history_comes_whole_filtered_and_inert(visitor, client, monkeypatch):
    monkeypatch.setattr(download, "ROWS_AT_A_TIME", 2)
    risky, other = make_job('=HYPERLINK("x"), é'), make_job("other")
    made = [run_job(risky, by=ADMIN).pk for _ in range(4)]
    run_job(other, by=ADMIN)
    assert f"?job={risky.pk}&amp;format=csv" in client.get(f"/runs/?job={risky.pk}&page=2").text
    rows = rows_at(client, f"/runs/?job={risky.pk}&format=csv")
    assert [int(row["id"]) for row in rows] == made[::-1]
    assert (rows[0]["job"], rows[0]["due_at"]) == (f"'{risky.name}", "2030-03-04T08:30:00Z")


def test_every_list_that_offers_a_file_gives_one(world, visitor, client):  # noqa: F811
    def files():
        for pattern in guarded_routes().values():
            url = address(pattern, world[0])[0]
            page = client.get(url)
            if not page.streaming and 'id="csv"' in page.text:
                yield rows_at(client, f"{url}{'&' if '?' in url else '?'}format=csv")

    every = list(files())
    assert len(every) > 20
    assert all(every)
    assert HIDDEN in str(every)
    client.force_login(member(Role.VIEWER, world[0]["projects"]).user)
    assert HIDDEN not in str(list(files()))


def test_a_feed_has_the_coming_runs_that_no_pause_covers(visitor, client):
    monthly, weekly = make_job("month, end; close", "0 6 1 * *"), make_job("weekly", "0 7 * * 1")
    make_job("elsewhere", project=make_project("other"))
    switch_off(weekly, by=ADMIN, until=datetime(2030, 3, 30, tzinfo=UTC))
    assert events_at(client, feed_of(client, monthly.project)) == [
        (datetime(2030, 4, 1, 6, tzinfo=UTC), "month, end; close"),
        (datetime(2030, 4, 1, 7, tzinfo=UTC), "weekly"),
        (datetime(2030, 4, 8, 7, tzinfo=UTC), "weekly"),
    ]


def test_a_feed_is_bounded(visitor, client, monkeypatch):
    make_job("often", "* * * * *")
    url = feed_of(client, make_job("monthly", "0 6 1 * *").project)
    assert [name for _, name in events_at(client, url)] == ["often"] * 100 + ["monthly"]
    monkeypatch.setattr("console.api.feeds.MOST_EVENTS", 7)
    assert len(events_at(client, url)) == 7


def test_a_feed_ends_when_revoked_or_with_its_makers_role(client, db, clock):
    project = make_job().project
    user = member(Role.VIEWER, project).user
    client.force_login(user)
    url = feed_of(client, project)
    set_role(project, user, None, by=ADMIN)
    assert client.get(url).status_code == 404
    set_role(project, user, Role.VIEWER, by=ADMIN)
    assert client.get(url).status_code == 200
    client.force_login(user)
    client.post(f"/account/tokens/{Token.objects.get().pk}/revoke/", {"confirmed": "yes"})
    assert client.get(url).status_code == 404
