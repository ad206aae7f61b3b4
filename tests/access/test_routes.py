"""Every route, against every role."""

import re
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.db import transaction
from django.test import Client
from django.urls import Resolver404, URLResolver, get_resolver, resolve, reverse

from console.access.editors import EDITORS
from console.access.rules import RULES
from scheduling.actions import Actor
from scheduling.actions.calendars import save_calendar
from scheduling.actions.environments import save_environment
from scheduling.actions.maintenance import save_window
from scheduling.actions.members import MEMBER_ROLES
from scheduling.actions.releases import deploy
from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off
from scheduling.actions.values import save_value
from scheduling.engine.notice import notice
from scheduling.models import AuditEntry, Environment, Queue, Role, Run, Task, Trouble, User
from scheduling.specs import CalendarSpec
from scheduling.specs.environment import EnvironmentSpec
from scheduling.specs.pauses import WindowSpec
from scheduling.specs.stored_values import VariableSpec
from tests.access.support import member, visiting
from tests.pages.html import Page
from tests.support.factories import ADMIN, make_job, make_operation, make_project, tick

HIDDEN = "zzhidden"
# Metrics ask for a token of their own.
OPEN_TO_ALL = re.compile(r"health|metrics|setup|sign-in|password-(forgotten|reset)")
# What the manual promises, said again so that a slip in the rules cannot pass.
PROMISED = {
    Role.VIEWER: "job run run-log project-variables project-members job-changes",
    Role.OPERATOR: "job-toggle job-run run-cancel run-restart job-backfill pause-new",
    Role.EDITOR: "job-edit operation-edit operation-profile variable-new promote roll-back",
    Role.OWNER: "project-role secret-new connection-new project-delete",
    Role.ADMINISTRATOR: "agents users project-trust environment-edit settings channels",
}


def guarded_routes():
    """Each that needs a sign-in, by name."""
    patterns = [each for each in get_resolver().url_patterns if not isinstance(each, URLResolver)]
    return {p.name: p for p in patterns if getattr(p.callback, "login_required", True)}


def furnish(name, agent, clock):
    """A project with one of everything, by the first word of the addresses that lead to it."""
    project = make_project(name, description=name)
    by_hand = Environment.objects.filter(name="production").first() or save_environment(
        EnvironmentSpec.parse({"name": "production", "deploy": "manual"}), by=ADMIN
    )
    first_day = {"HISTORICALSTARTDATE": {"type": "date", "default": "2030-01-01"}}
    parts = {"profiles": {name: {}}, "data_window": True, "settings": first_day}
    operation = make_operation(name, f"echo {name}", project, **parts)
    job = make_job(name, operation=operation, queue=name)
    make_job(f"{name} shared", operation=operation, environment="production")
    deploy(project, by_hand, by=ADMIN)
    make_operation(f"{name} undeployed", project=project)
    run = run_job(job, by=ADMIN)
    agent.work("failed", output="Oops", reason="It broke.")
    clock.advance("1h")
    agent.work("failed", output="Oops", reason="It broke.")
    notice(clock.now)
    run_job(job, by=ADMIN)
    tick()
    switch_off(job.schedule, by=ADMIN, reason=name)
    opening = {"kind": "once", "at": f"{clock.now + timedelta(days=9):%Y-%m-%dT%H:%M}"}
    window = {"name": name, "triggers": [opening], "timezone": "UTC", "duration": "1h"}
    return {
        "projects": project,
        "operations": operation,
        "schedules": job.schedule,
        "jobs": job,
        "runs": run,
        "calendars": save_calendar(project, CalendarSpec.parse({"name": name}), by=ADMIN),
        "values": save_value(project, VariableSpec(name=name, value=name), by=ADMIN),
        "queues": Queue.objects.filter(project=project).first(),
        "pauses": save_window(job, WindowSpec.parse(window), by=ADMIN),
        "tasks": Task.objects.filter(project=project).first(),
        "troubles": Trouble.objects.filter(project=project).first(),
        "audit": AuditEntry.objects.filter(project=project).last(),
        "environments": by_hand,
    }


def address(pattern, things):
    """The route's address for these things, and whether it leads into their project."""
    words = str(pattern.pattern).split("/")
    kind = "jobs" if "<slug:scope>" in words else "values" if "values" in words else words[0]
    project = things["projects"]
    known = {"project_id": project.pk, "environment_id": things["environments"].pk, "scope": "job"}
    known |= {"pk": things[kind].pk if kind in things else 1}
    keys = pattern.pattern.converters
    url = reverse(pattern.name, kwargs={key: known.get(key, 1) for key in keys})
    if not keys and RULES[pattern.name].role > Role.VIEWER:
        return f"{url}?project={project.pk}", True
    return f"{url}?name=own", bool(keys) and kind not in ("environments", "account")


def answer(client, method, url):
    """Whatever a request does is undone."""
    with transaction.atomic():
        before = AuditEntry.objects.count()
        response = client.post(url, {"confirmed": "yes"}) if method == "POST" else client.get(url)
        response.changed = AuditEntry.objects.count() > before
        response.shown = "" if response.streaming else response.text
        transaction.set_rollback(True)
    return response


@pytest.fixture
def world(agent, clock):
    return furnish("own", agent, clock), furnish(HIDDEN, agent, clock)


def test_every_route_has_a_rule_or_is_meant_to_be_open():
    guarded = guarded_routes()
    assert guarded.keys() == RULES.keys()
    assert EDITORS.keys() <= guarded.keys()
    assert {name for name in guarded if name.endswith("-edit")} - EDITORS.keys() == {"window-edit"}
    for pattern in get_resolver().url_patterns:
        if isinstance(pattern, URLResolver):  # these take tokens, and have tests of their own
            assert str(pattern.pattern).startswith(("api/", "agent"))
        elif pattern.name not in guarded:
            assert OPEN_TO_ALL.match(pattern.name), pattern.name
    for role, names in PROMISED.items():
        assert {name: RULES[name].role for name in names.split()} == dict.fromkeys(
            names.split(), role
        )


@pytest.mark.one_database
def test_every_route_answers_every_role_as_its_rule_says(world):
    own, hidden = world
    people = {role: member(role, own["projects"]) for role in MEMBER_ROLES}
    people[None] = Actor(User.objects.create(username="nobody"), "page")
    people[Role.ADMINISTRATOR] = Actor(User.objects.create_superuser("ada"), "page")
    wrong = []
    for role, actor in people.items():
        client = visiting(actor).client
        for name, pattern in guarded_routes().items():
            needed, (url, in_project) = RULES[name].role, address(pattern, own)
            refusal = 403 if needed > (role or Role.VIEWER) else None
            hides = in_project and needed < Role.ADMINISTRATOR
            visits = {url: 404 if hides and not role else refusal}
            if hides and role == Role.OWNER:
                visits[address(pattern, hidden)[0]] = 404
            for url, refusal in visits.items() if name != "sign-out" else ():
                wrong += [f"{actor.name}, {url}: {f}" for f in faults(client, actor, url, refusal)]
    assert not wrong, "\n".join(wrong)


def faults(client, actor, url, refusal):
    is_own_affair = url.startswith("/account/") or "/feed/" in url
    only_reads = not (actor.may_somewhere(Role.OPERATOR) or is_own_affair)
    for method in ("GET", "POST"):
        response = answer(client, method, url)
        status = response.status_code
        # The Deployments tab posts to itself, and leaves the refusal to its action.
        is_barred = status == 403 and not (method == "POST" and "/deployments/" in url)
        if status != refusal if refusal else is_barred:
            yield f"{method} gives {status}"
        if response.changed and (refusal or only_reads):
            yield f"{method} changes something"
        if not actor.is_administrator and HIDDEN in response.shown:
            yield f"{method} names the hidden project"
        if status == 200 and method == "GET":
            yield from (f"it offers {each}" for each in useless(response, actor))
            if actor.name != "viewer":  # the page again would prove nothing more
                return


def useless(response, actor):
    """The links and buttons of a page that its reader would be refused."""
    held = max(filter(actor.may_somewhere, Role), default=Role.VIEWER)
    for element in Page(response.shown).root.all("a", "button", "form", "select"):
        target = urlsplit(element.attributes.get("hx-post") or element.attributes.get("href") or "")
        try:
            match = resolve(target.path)
        except Resolver404:
            continue
        if (rule := RULES.get(match.view_name)) and rule.role > held:
            yield target.path


def test_no_guarded_route_answers_without_a_sign_in(world):
    for pattern in guarded_routes().values():
        response = Client().get(address(pattern, world[0])[0])
        assert response.url.startswith(reverse("sign-in")), pattern.name


def test_a_route_with_no_rule_is_for_administrators(world, monkeypatch):
    monkeypatch.delitem(RULES, "jobs")
    owner = visiting(member(Role.OWNER, world[0]["projects"]))
    assert owner.client.get(reverse("jobs")).status_code == 403


def test_a_hidden_project_is_answered_as_one_that_does_not_exist(world):
    own, hidden = world
    person = visiting(member(Role.EDITOR, own["projects"]))

    def answers(job, operation, project, name):
        yield person.client.get(reverse("job", args=[job])).text
        yield person.open(f"/runs/?project={project}").text
        yield person.open(f"/runs/?job={job}").text
        yield person.open(f"/jobs/?q={name}").text
        yield person.open(f"/audit/?q={name}").text
        yield person.press(reverse("job-assign"), operation=operation, schedule=1)
        yield person.press(reverse("jobs-delete"), id=job)
        yield person.press(reverse("run-new"), operation=operation)
        typed = {"project": name, "name": "new", "command": "true"}
        yield person.refused(reverse("job-new"), typed).text.replace(name, "")

    real = [hidden[kind].pk for kind in ("jobs", "operations", "projects")]
    assert list(answers(*real, HIDDEN)) == list(answers(9_999, 9_999, 9_999, "zzabsent"))


def test_counts_leave_hidden_projects_out(world):
    person = visiting(member(Role.VIEWER, world[0]["projects"]))
    production = world[0]["environments"]
    assert person.open("/environments/").text_of(f"row-{production.pk}") == "productionBy hand1"
    assert Run.objects.filter(ready_at__isnull=False).get().project.name == HIDDEN
    assert "0 waiting for a slot" in person.open("/queues/").text_of("slots")


def test_a_viewers_lists_make_the_same_queries_at_any_size(world, agent, clock):
    person = visiting(member(Role.OPERATOR, world[0]["projects"]))
    urls = ["/jobs/", "/runs/", "/operations/", "/schedules/", "/projects/", "/audit/", "/queues/"]
    few = {url: len(person.queries(url)) for url in urls}
    member(Role.EDITOR, furnish("more", agent, clock)["projects"], name="operator")
    more = {url: len(person.queries(url)) for url in urls}
    member(Role.EDITOR, furnish("yet_more", agent, clock)["projects"], name="operator")
    assert {url: len(person.queries(url)) for url in urls} == more
    # Being an editor anywhere adds the two that ask about trust.
    assert all(more[url] - few[url] <= 2 for url in urls)
