"""Large edits and bursts, through the API of a real `rota serve`."""

import asyncio
import statistics
import time
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice, pairwise

import httpx

from benchmarks.wide import definitions
from benchmarks.wide.browser import open_page
from tests.support.service import eventually

BROWSERS = 50
WATCHED = ("/", "/jobs/", "/runs/", "/runs/?state=failed", "/projects/")
CAPACITY = "64"


class Console:
    def __init__(self, installation):
        self.url, self.headers = installation.url, installation.call("credentials")
        installation.start("--capacity", CAPACITY)
        self.web = installation.child("web")
        self._api = httpx.Client(
            base_url=f"{self.url}/api/v1", headers=self.headers, timeout=300, trust_env=False
        )

    def items(self, path, **filters):
        return self._api.get(path, params=filters).raise_for_status().json()["items"]

    def id_of(self, kind, name):
        return next(each["id"] for each in self.items(kind, q=name) if each["name"] == name)

    def seconds_to_post(self, path, body):
        answer = self._api.post(path, json=body)
        assert answer.is_success, answer.text
        return answer.elapsed.total_seconds()

    def apply(self, file):
        return self.seconds_to_post("apply", file)

    def toggle(self, scope, pk):
        return sum(self.seconds_to_post(f"toggles/{scope}/{pk}/{to}", {}) for to in ("off", "on"))


def edits(console, count):
    """Rows of the report. A job that is due each second shows how long others are held up."""
    each_second = definitions.schedule_of(kind="interval", every="1s")
    console.apply(definitions.project("ticker", 1, shared=each_second))
    for size in (count // 4, count):
        own = definitions.project(f"own-{size}", size)
        shared = definitions.project(f"shared-{size}", size, shared=_seldom(3))
        yield _beside_ticker(console, f"Apply {size:,} new jobs", own)
        yield _beside_ticker(console, f"Apply {size:,} unchanged jobs", own)
        console.apply(shared)
        edit = {"project": shared["project"], "schedules": {"shared": _seldom(4)}}
        yield _beside_ticker(console, f"Edit a schedule of {size:,} jobs", edit)
    console.seconds_to_post(f"toggles/project/{console.id_of('projects', 'ticker')}/off", {})

    name = own["project"]
    added = [console.apply(_one_job(name, f"extra-{n}")) for n in range(9)]
    yield f"Add a job to a project of {count:,}", _median_ms(added)
    targets = {"project": (name, "that project"), "job": (f"Load 0 of {name}", "one job")}
    for scope, (target, words) in targets.items():
        pk = console.id_of(f"{scope}s", target)
        times = [console.toggle(scope, pk) / 2 for _ in range(5)]
        yield f"Toggle {words}", _median_ms(times)
    yield (
        "From sending a change until a page shows it",
        _median_ms(asyncio.run(_news(console, name))),
    )


def bursts(console, count):
    console.apply(definitions.project("burst", count, shared=_seldom(3), queues=False))
    for browsers in (0, BROWSERS):
        rate, waits, busy = asyncio.run(_burst(console, count, browsers))
        yield f"Runs a second, {browsers or 'no'} pages open", f"{rate:,.0f}"
    yield "Refreshes of those pages", f"{len(waits):,}"
    yield "The web server's processor time meanwhile", f"{busy:.1f} s"
    yield "Median refresh", _median_ms(waits)
    yield "Slowest refresh", _median_ms([max(waits)])


def _beside_ticker(console, label, file):
    job = console.id_of("jobs", "Load 0 of ticker")
    since = datetime.now(UTC)
    seconds = console.apply(file)
    until = datetime.now(UTC)

    def starts():
        runs = console.items("runs", job=job, state="succeeded")
        found = sorted(datetime.fromisoformat(run["started_at"]) for run in runs)
        return found and found[-1] > until and found

    gaps = [b - a for a, b in pairwise([min(since, eventually(starts)[0]), *starts()]) if b > since]
    late = max(0, max(gaps).total_seconds() - 1)
    return label, f"{seconds:.1f} s ({late:.1f} s)"


async def _news(console, project):
    """From sending a change until the page has fetched what shows it."""
    address, times = f"/projects/{console.id_of('projects', project)}/jobs/?sort=name", []
    async with open_page(console.url, address, console.headers) as page:
        for n in range(5):
            await asyncio.sleep(1)
            name, began = f"Added-{n}", time.monotonic()
            await asyncio.to_thread(console.apply, _one_job(project, name))
            while name not in page.latest:
                page.refreshed.clear()
                await asyncio.wait_for(page.refreshed.wait(), 60)
            times.append(time.monotonic() - began)
    return times


async def _burst(console, count, browsers):
    async with AsyncExitStack() as stack:
        pages = [
            await stack.enter_async_context(open_page(console.url, address, console.headers))
            for address in islice(cycle(WATCHED), browsers)
        ]
        due = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=3 + count // 2_000)
        once = definitions.schedule_of(kind="once", at=f"{due:%Y-%m-%dT%H:%M:%S}")
        await asyncio.to_thread(console.apply, {"project": "burst", "schedules": {"shared": once}})
        await asyncio.sleep((due - datetime.now(UTC)).total_seconds())
        for page in pages:
            page.waits.clear()
        before = sum(console.web.cpu_times()[:2])
        while not (ended := await asyncio.to_thread(_end_of_burst, console, count, due)):
            await asyncio.sleep(1)
        waits = [wait for page in pages for wait in page.waits]
        return (
            count / (ended - due).total_seconds(),
            waits,
            sum(console.web.cpu_times()[:2]) - before,
        )


def _end_of_burst(console, count, due):
    last = console.items("runs", limit=1)
    is_planned = last and last[0]["id"] % count == 0
    if not (is_planned and datetime.fromisoformat(last[0]["due_at"]) == due):
        return None
    if any(console.items("runs", state=state, limit=1) for state in ("waiting", "running")):
        return None
    runs = console.items("runs", limit=min(count, 200))
    assert {run["state"] for run in runs} == {"succeeded"}
    return max(datetime.fromisoformat(run["finished_at"]) for run in runs)


def _one_job(project, name):
    return {
        "project": project,
        "operations": {name: {"steps": [definitions.NOOP]}},
        "schedules": {name: _seldom(3)},
        "jobs": {name: {"operation": name, "schedule": name}},
    }


def _seldom(hour):
    return definitions.schedule_of(kind="cron", expression=f"0 {hour} 29 2 *")


def _median_ms(seconds):
    return f"{statistics.median(seconds) * 1_000:,.0f} ms"
