"""Each noun, through its life."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from scheduling.engine.notice import notice
from scheduling.models import Calendar, ProjectValue
from tests.api.support import FILE, OPERATION, SCHEDULE
from tests.api.test_coverage import endpoints
from tests.support.factories import make_job, make_operation, make_project

JOB = {"name": "load", "operation": "load", "schedule": "nightly"}


def test_definitions_are_created_read_changed_and_deleted(api):
    project = api("POST /projects", {"name": "warehouse"})["id"]
    parts = {
        "calendars": {"name": "c"},
        "operations": OPERATION,
        "schedules": SCHEDULE,
        "jobs": JOB,
    }
    urls = [f"/projects/{project}"]
    for noun, body in parts.items():
        urls.append(f"/{noun}/{api(f'POST /projects/{project}/{noun}', body)['id']}")
        assert len(api(f"GET /{noun}?name={body['name']}")["items"]) == 1
    assert api(f"GET {urls[-1]}")["next_due_at"] == "2030-03-05T02:00:00Z"
    for url in reversed(urls):
        wish = api(f"GET {url}")["definition"] | {"description": "new"}
        assert api(f"PUT {url}", wish)["definition"] == wish
        api(f"DELETE {url}")
        assert api.status(f"GET {url}") == 404
    entry = api("GET /audit?target_kind=job")["items"][1]
    assert (entry["actor"], entry["via"]) == ("ada", "api")
    assert entry["changes"] == [{"field": "description", "before": None, "after": "new"}]


@pytest.mark.parametrize(
    ("noun", "body", "change"),
    [
        ("environments", {"name": "test"}, {"description": "new"}),
        ("agent-groups", {"name": "etl"}, {"reserved_slots": 2}),
        ("user-groups", {"name": "ops"}, {"members": ["ada"]}),
        ("channels", {"name": "c", "url": "jsons://example.com/x"}, {"every_project": True}),
    ],
)
def test_what_administrators_keep_goes_the_same_way(api, noun, body, change):
    made = api(f"POST /{noun}", body)
    url, wish = f"/{noun}/{made['id']}", made["definition"] | change
    assert "example.com" not in str(made)
    api(f"PUT {url}", wish)
    assert api(f"GET {url}")["definition"] == wish
    api(f"DELETE {url}")
    assert api.status(f"GET {url}") == 404


def test_people_get_roles(api):
    project = make_project().pk
    user = api("POST /users", {"username": "grace", "password": "a long phrase"})
    assert "phrase" not in str(user)
    assert api.status(f"PUT /users/{user['id']}", {"username": "other"}, if_match="*") == 422
    api(f"POST /projects/{project}/roles", {"user": "grace", "role": "editor"})
    [row] = api(f"GET /projects/{project}/members")["items"]
    assert (row["user"], row["role"]) == ("grace", "editor")
    api(f"POST /projects/{project}/roles", {"user": "grace"})
    assert api(f"GET /projects/{project}/members")["items"] == []
    assert not api(f"PUT /users/{user['id']}", {"username": "grace", "active": False})["active"]


def test_an_agent_is_added_switched_and_revoked(api):
    added = api("POST /agents", {"name": "db-1", "group": "db"})
    url = f"/agents/{added['id']}"
    assert api(f"POST {url}/token")["token"] != added["token"]
    api(f"PUT {url}/toggle", {"can_run_jobs": False})
    api(f"POST {url}/revoke")
    [agent] = api("GET /agents")["items"]
    assert (agent["state"], agent["can_run_jobs"]) == ("revoked", False)


def test_a_secret_goes_in_and_never_comes_out(api):
    project = make_project().pk
    pk = api(f"POST /projects/{project}/secrets", {"name": "KEY", "value": "hunter2"})["id"]
    api(f"POST /projects/{project}/variables", {"name": "N", "value": 1.5})
    assert api(f"PUT /values/{pk}", {"value": "hunter3"})["value"] is None
    assert ProjectValue.objects.get(pk=pk).reveal() == "hunter3"
    assert [v["value"] for v in api(f"GET /projects/{project}/values")["items"]] == [None, "1.5"]
    assert "hunter" not in str([api("GET /audit"), api(f"GET /projects/{project}/file")])


def test_a_run_is_started_read_and_recovered(api, agent):
    job = make_job(operation=make_operation(settings={"N": {"default": "1"}}))
    pk = api(f"POST /operations/{job.operation_id}/runs", {"values": {"N": 2}})["id"]
    agent.work("failed", output="boom\n", reason="exit 1")
    run, log = api(f"GET /runs/{pk}"), api(f"GET /runs/{pk}/log")
    assert (run["state"], run["values"]["N"]["text"]) == ("failed", "2")
    assert run["attempts"][0]["steps"][0]["exit_code"] == 1
    assert (log["text"], log["ended"]) == ("boom\n", True)
    assert api(f"GET /runs/{pk}/log?attempt=1&after={log['end']}")["text"] == ""
    again = api(f"POST /runs/{pk}/restart")
    assert again["restart_of_id"] == pk
    assert api(f"POST /runs/{again['id']}/cancel")["state"] == "cancelled"
    assert api(f"POST /runs/{pk}/mark-succeeded", {"reason": "by hand"})["state"] == "succeeded"
    days = {"from": "2030-03-03", "to": "2030-03-03"}
    assert len(api(f"POST /jobs/{job.pk}/backfill?dry_run=true", days)["times"]) == 24
    assert len(api(f"POST /jobs/{job.pk}/backfill", days)["run_ids"]) == 24


def test_a_failure_is_acknowledged_and_its_task_resolved(api, agent, clock):
    make_job()
    clock.set("09:00")
    agent.work("failed", reason="exit 1")
    notice(clock.now)
    [trouble] = api("GET /troubles")["items"]
    api(f"POST /troubles/{trouble['id']}/acknowledge")
    assert api("GET /troubles")["items"] == [trouble | {"acknowledged_by": "ada"}]
    url = f"/tasks/{api('GET /tasks')['items'][0]['id']}"
    api(f"POST {url}/take")
    api(f"POST {url}/comments", {"comment": "looking"})
    task = api(f"GET {url}")
    assert (task["taken_by"], task["comments"][-1]["text"]) == ("ada", "looking")
    api(f"POST {url}/resolve")
    assert [len(api(f"GET /tasks?shelf={s}")["items"]) for s in ("open", "resolved")] == [0, 1]


def test_pauses_windows_and_single_times(api):
    pk = make_job().pk
    api(f"POST /toggles/job/{pk}/off", {"reason": "why", "until": "2030-03-05T00:00:00Z"})
    [pause] = api("GET /pauses")["items"]
    assert (pause["reason"], api(f"GET /jobs/{pk}")["enabled"]) == ("why", False)
    api(f"POST /pauses/{pause['id']}/end")
    assert api(f"GET /jobs/{pk}")["enabled"]
    window = api("POST /toggles/everything/0/windows", SCHEDULE | {"duration": "1h"})
    window = api(f"PUT /pauses/{window['id']}", window["definition"] | {"duration": "2h"})
    api(f"DELETE /pauses/{window['id']}")
    first, second = api(f"GET /jobs/{pk}/times?count=2")
    skip = api(f"POST /jobs/{pk}/times", {"at": first})
    assert api(f"GET /jobs/{pk}/times?count=1") == [second]
    api(f"DELETE /pauses/{skip['id']}")
    assert api(f"GET /jobs/{pk}/times?count=1") == [first]
    assert api("GET /pauses")["items"] == []


def test_only_what_was_reviewed_is_deployed(api):
    place = api("POST /environments", {"name": "live", "deploy": "manual"})["id"]
    api("POST /apply", FILE | {"jobs": {"load": JOB | {"environment": "live"}}})
    url = f"/projects/{make_project().pk}/environments/{place}"
    changes = api(f"GET {url}/changes")
    assert "operation load: new here, at revision 1" in changes["diff"]
    assert api.status(f"POST {url}/deploy", {"expect": "other"}) == 422
    assert api(f"POST {url}/deploy", {"expect": changes["code"]})["release"]["created_by"] == "ada"
    [pin] = api(f"GET {url}/deployed")["items"]
    api(f"PUT /operations/{pin['operation_id']}", OPERATION | {"timeout": "1h"})
    api(f"POST {url}/deploy")
    assert api(f"GET {url}/deployed")["items"][0]["revision"] == 2
    api(f"POST {url}/roll-back")
    assert api(f"GET {url}/deployed")["items"][0]["revision"] == 1


def test_profiles_dates_previews_and_crontabs(api):
    job = make_job()
    url, project = f"/operations/{job.operation_id}/profile", job.project_id
    api(f"POST {url}", {"name": "a/b"})
    assert api(f"PUT {url}?name=a/b", {"name": "c"})["definition"]["profiles"] == {"c": {}}
    api(f"PUT /jobs/{job.pk}", job.spec.dump() | {"profile": "c"})
    run = api(f"POST /jobs/{job.pk}/runs", {"as_of": "2030-01-01"})
    assert api(f"GET /runs/{run['id']}")["profile"] == "c"
    pk = api(f"POST /projects/{project}/calendars", {"name": "c"})["id"]
    assert api(f"POST /calendars/{pk}/dates", "2030-12-25\n") == {"added": 1}
    assert Calendar.objects.get().spec.dump()["holidays"] == ["2030-12-25"]
    times = api(f"POST /projects/{project}/schedules/preview", SCHEDULE)["times"]
    assert times[0] == "2030-03-05T02:00:00Z"
    crontab = {"project": "cron", "text": "@daily true\n", "agent_group": "built-in"}
    assert len(api("POST /jobs/crontab", crontab | {"timezone": "UTC"})["created"]) == 1


def test_runs_in_a_range_of_days_come_by_due_time_a_page_at_a_time(api, clock):
    line, made = f"POST /jobs/{make_job().pk}/runs", []
    for time in ("10:00", "09:00", "10:00", "11:00"):
        clock.set(time)
        made.append(api(line)["id"])
    first = api("GET /runs?until=2030-03-04&limit=2")
    rest = api(f"GET /runs?until=2030-03-04&limit=2&cursor={first['next']}")
    assert [run["id"] for run in first["items"] + rest["items"]] == [made[n] for n in (3, 2, 0, 1)]
    assert rest["next"] is None


def test_a_cursor_gives_each_run_once_while_more_arrive(api):
    line = f"POST /jobs/{make_job().pk}/runs"
    made, seen, cursor = [api(line)["id"] for _ in range(5)], [], ""
    while cursor is not None:
        page = api(f"GET /runs?limit=2{cursor and f'&cursor={cursor}'}")
        seen, cursor = seen + [run["id"] for run in page["items"]], page["next"]
        api(line)
    assert seen == made[::-1]


def test_no_list_counts_or_asks_for_each_row(api):
    lists = [path for method, path, facts in endpoints() if "'cursor'" in str(facts)]

    def queries(first, last):
        for n in range(first, last):
            name = f"n{n}"
            api(f"POST /jobs/{make_job(name, project=make_project(name), queue=name).pk}/runs")
            api("POST /users", {"username": name})
            api("POST /agents", {"name": name, "group": name})
            api("POST /channels", {"name": name, "url": "jsons://example.com", "projects": [name]})
            api("POST /user-groups", {"name": name, "members": [name]})
            api("POST /environments", {"name": name})
        found = {}
        for path in (path for path in lists if "{" not in path):
            with CaptureQueriesContext(connection) as asked:
                api(f"GET {path}")
            found[path] = len(asked)
            assert path not in ("/runs", "/audit") or "COUNT(" not in str(list(asked))
        return found

    few = queries(0, 2)
    assert few == queries(2, 6)
    assert few["/runs"] == 6
