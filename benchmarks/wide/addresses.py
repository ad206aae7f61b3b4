"""Finds what there is to ask for: routes in the URL configuration, filters in the pages."""

import re
from datetime import timedelta
from html.parser import HTMLParser
from urllib.parse import parse_qs, urlencode, urlsplit

from django.urls import get_resolver
from django.utils import timezone

from benchmarks.wide.history import RUNS_PER_JOB
from scheduling import models

_ARGUMENT = re.compile(r"<(?:\w+:)?(\w+)>")
# Words that find most things, one thing and nothing.
SEARCHES = ("load", "Load 7 of team-0", "zebra")


def routes(patterns=None, prefix="/"):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


class Examples:
    """A row of each kind, from the viewer's project."""

    def __init__(self):
        self.home = home = models.Project.objects.get(name="team-0")
        job, environment = home.jobs.earliest("pk"), models.Environment.objects.get()
        self._by_noun = {
            "projects": home,
            "jobs": job,
            "operations": job.operation,
            "schedules": job.schedule,
            "calendars": home.calendars.get(),
            "runs": job.runs.latest("pk"),
            "queues": models.Queue.objects.filter(project=home).first(),
            "values": models.ProjectValue.objects.filter(project=home).first(),
            "tasks": home.tasks.first(),
            "audit": models.AuditEntry.objects.filter(project=home).last(),
            "pauses": models.Pause.objects.earliest("pk"),
            "environments": environment,
            "agents": models.Agent.objects.first(),
            **dict.fromkeys(("agent-groups", "slots"), environment.agent_group),
            **dict.fromkeys(("people", "users"), models.User.objects.get(username="viewer")),
            "project": home,
        }
        self._by_name = {"project_id": home.pk, "environment_id": environment.pk}
        self._by_name |= {"scope": "project", "nth": 1, "number": 1}

    def address(self, route):
        """None for a route that needs what the installation lacks, such as a secret."""
        parts = route.split("/")
        for index, part in enumerate(parts):
            if found := _ARGUMENT.search(part):
                row = self._by_noun.get(parts[index - 1]) if found[1] == "pk" else None
                if (value := row.pk if row else self._by_name.get(found[1])) is None:
                    return None
                parts[index] = str(value)
        return "/".join(parts)

    def special(self):
        """Addresses that no page offers in a form, by label."""
        oldest, job = self.home.runs.earliest("pk"), self._by_noun["jobs"]
        halfway = job.runs.order_by("pk")[RUNS_PER_JOB // 2].pk
        return {
            "/runs/ halfway": f"/runs/?page=after{halfway}",
            "/runs/ halfway, by due time": f"/runs/?sort=-due&page=after{halfway}",
            "/runs/ last page": "/runs/?page=last",
            "/api/v1/runs last page": f"/api/v1/runs?cursor={oldest.pk + 100}",
            "/runs/<pk>/ oldest, with a 10 MiB log": f"/runs/{oldest.pk}/",
            "/runs/<pk>/log/ 10 MiB": f"/runs/{oldest.pk}/log/",
            "/jobs/<pk>/why/ long ago": f"/jobs/{job.pk}/why/?day={oldest.due_at:%F}&time=12:00",
            **{f"/search/?q={q}": f"/search/?{urlencode({'q': q})}" for q in SEARCHES},
        }


class Queries(HTMLParser):
    """Every sorting that a page links to, and each of its filters alone, by label."""

    def __init__(self, html):
        super().__init__()
        self.found, self._in_filters, self._menu, self._offered = {}, False, "", 0
        self.feed(html)

    def handle_starttag(self, tag, pairs):
        given = dict(pairs)
        if tag == "form":
            self._in_filters = "filters" in given.get("class", "").split()
        elif tag == "a":
            for sort in parse_qs(urlsplit(given.get("href", "")).query).get("sort", ()):
                self._add("sort", sort.lstrip("-"))
                self._add("sort", f"-{sort.lstrip('-')}")
        elif self._in_filters:
            self._read_filter(tag, given)

    def _read_filter(self, tag, given):
        if tag == "select":
            self._menu, self._offered = given["name"], 0
        elif tag == "option" and (value := given.get("value")):
            # One id stands for all; words are few, and differ in how many rows they match.
            if not value.isdigit():
                self._add(self._menu, value)
            elif not self._offered:
                self._add(self._menu, value, "<id>")
            self._offered += 1
        elif given.get("type") == "search":
            for text in SEARCHES:
                self._add(given["name"], text)
        elif given.get("type") == "date":
            for days in (1, 20):
                day = timezone.now() - timedelta(days=days)
                self._add(given["name"], f"{day:%F}", f"<{days} days ago>")

    def _add(self, name, value, shown=""):
        self.found[f"?{name}={shown or value}"] = f"?{urlencode({name: value})}"
