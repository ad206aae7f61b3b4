"""`/metrics`. Every figure comes from the database, so any web process gives the same answer."""

from collections.abc import Iterator
from datetime import datetime
from itertools import accumulate

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from console.tables import groups
from scheduling import clock
from scheduling.engine import tallies, vitals
from scheduling.engine.alerts.outbox import unsent
from scheduling.engine.outlook import lag
from scheduling.engine.pauses import freezes
from scheduling.models import Process, Project, Run, RunState, Tally
from scheduling.models.runs import LIVE_STATES

_GROUP_FIGURES = {
    "agent_count": ("agents", "Agents that can take work."),
    "capacity": ("capacity", "Slots of the agents that can take work."),
    "running": ("running", "Runs that are running."),
    "backlog": ("backlog", "Runs that wait only for an agent or a slot."),
}

Counts = dict[tuple[int, str], int]


@login_not_required
@require_safe
def serve(request: HttpRequest) -> HttpResponse:
    if not (token := settings.ROTA_METRICS_TOKEN):
        text = "Set ROTA_METRICS_TOKEN to turn metrics on.\n"
        return HttpResponse(text, "text/plain", status=404)
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(given, token):
        text = "Send ROTA_METRICS_TOKEN as a bearer token.\n"
        return HttpResponse(text, "text/plain", status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(_Figures()), CONTENT_TYPE_PLAIN_0_0_4)


class _Figures(Collector):
    def collect(self) -> Iterator[Metric]:
        now = clock.now()
        rows = Tally.objects.values_list("project_id", "name", "value")
        counts = {(project_id, name): value for project_id, name, value in rows}
        yield _outcomes(counts)
        yield _lateness(counts)
        yield _live_runs()
        yield from _groups(now)
        yield from _processes(now)
        behind = "How long the oldest due time has waited to be planned."
        yield GaugeMetricFamily("rota_scheduler_lag_seconds", behind, lag(now).total_seconds())
        yield GaugeMetricFamily("rota_frozen", "1 during a freeze.", bool(freezes(now)))
        yield GaugeMetricFamily("rota_alerts_unsent", "Messages in the outbox.", unsent().count())


def _outcomes(counts: Counts) -> Metric:
    family = CounterMetricFamily("rota_runs", "Runs that have ended.", labels=["project", "state"])
    for pk, name in Project.objects.order_by("name").values_list("pk", "name"):
        # Zeros too, or a first failure would show no increase.
        for state in RunState.values:
            if state not in LIVE_STATES:
                family.add_metric([name, state], counts.get((pk, state), 0))
    return family


def _lateness(counts: Counts) -> Metric:
    totals = accumulate(counts.get((tallies.ALL_PROJECTS, n), 0) for n in tallies.BANDS.values())
    return HistogramMetricFamily(
        "rota_lateness_seconds",
        "From a scheduled run's due time to its start, counted when it ends.",
        buckets=list(zip(map(floatToGoString, tallies.BANDS), totals, strict=True)),
        sum_value=counts.get((tallies.ALL_PROJECTS, tallies.LATENESS), 0) / 1e6,
    )


def _live_runs() -> Metric:
    family = GaugeMetricFamily("rota_live_runs", "Runs that have not ended.", labels=["state"])
    live = Run.objects.filter(state__in=LIVE_STATES).values_list("state").annotate(Count("pk"))
    for state, count in (dict.fromkeys(LIVE_STATES, 0) | dict(live)).items():
        family.add_metric([str(state)], count)
    return family


def _groups(now: datetime) -> Iterator[Metric]:
    rows = [vars(group) for group in groups.rows(now).order_by("name")]
    for column, (name, meaning) in _GROUP_FIGURES.items():
        family = GaugeMetricFamily(f"rota_group_{name}", meaning, labels=["group"])
        for row in rows:
            family.add_metric([row["name"]], row[column])
        yield family
    waits = GaugeMetricFamily(
        "rota_group_longest_wait_seconds", "The age of the backlog's oldest run.", labels=["group"]
    )
    for row in rows:
        waits.add_metric([row["name"]], (now - (row["waiting_since"] or now)).total_seconds())
    yield waits


def _processes(now: datetime) -> Iterator[Metric]:
    alive = list(Process.objects.alive(now).values_list("kind", "vitals"))
    processes = GaugeMetricFamily("rota_processes", "Processes that are alive.", labels=["kind"])
    for kind in Process.Kind.values:
        processes.add_metric([kind], sum(kind == each for each, _ in alive))
    yield processes
    reports = [vitals.read(reported) for _, reported in alive]
    failures = GaugeMetricFamily(
        "rota_internal_job_failures", "Failures in a row, on the worst scheduler.", labels=["name"]
    )
    for name in sorted({name for report in reports for name in report}):
        failures.add_metric([name], max(each[name].failures for each in reports if name in each))
    yield failures
