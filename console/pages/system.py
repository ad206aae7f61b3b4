from collections import Counter
from datetime import timedelta
from importlib.metadata import version
from typing import NamedTuple

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from scheduling import clock
from scheduling.engine import vitals
from scheduling.engine.alerts.outbox import unsent
from scheduling.engine.outlook import lag
from scheduling.models import Cue, Outlet, Process

# Nothing records the end of a process whose machine has gone.
_FORGOTTEN = timedelta(days=1)
_MOST_PROBLEMS = 10

# By the name of their pass, in the order shown. Any other is shown after them, under that name.
_JOBS = {
    "plan": ("Planning", "Turns due times into runs"),
    "admit": ("Admission", "Decides overlap and places in queues"),
    "rescue": ("Rescue", "Flags the runs of silent agents"),
    "prune": ("Pruning", "Deletes history past its retention"),
    "outbox": ("Alert delivery", "Sends the messages that wait"),
    "sql triggers": ("SQL triggers", "Puts their queries"),
    "notice": ("Endings", "Starts chains and raises alerts"),
    "watch": ("Watch", "Finds late and long runs"),
    "overdue": ("Deadlines", "Finds jobs that have not succeeded in time"),
    "fleets": ("Celery fleets", "Hands attempts to their brokers"),
    "heartbeat URL": ("Heartbeat URL", "Calls the outside monitor"),
}


class InternalJob(NamedTuple):
    label: str
    purpose: str
    vital: vitals.Vital

    @property
    def duration(self) -> timedelta | None:
        return timedelta(seconds=self.vital.seconds) if self.vital.ran_at else None


def show(request: HttpRequest) -> HttpResponse:
    now = clock.now()
    recent = Process.objects.filter(seen_at__gt=now - _FORGOTTEN).exclude(kind=Process.Kind.WORKER)
    processes = list(recent.select_related("agent").order_by("stopped", "kind", "host", "pid"))
    alive = set(Process.objects.alive(now).values_list("pk", flat=True))
    living = [process for process in processes if process.pk in alive]
    queries = Cue.objects.filter(kind=Cue.Kind.SQL).exclude(problem="").select_related("job")
    context = {
        "title": "System",
        "description": f"Rota {version('rota')} on {connection.display_name}",
        "topics": "health",
        "every": 5,  # heartbeats announce nothing
        "lag": lag(now),
        "counts": Counter(process.kind for process in living),
        "unsent": unsent().count(),
        "has_metrics": bool(settings.ROTA_METRICS_TOKEN),
        "processes": processes,
        "alive": alive,
        "schedulers": [(p, _jobs_of(p)) for p in living if p.kind == Process.Kind.SCHEDULER],
        "outlets": Outlet.objects.exclude(error="").order_by("address")[:_MOST_PROBLEMS],
        "queries": queries.order_by("pk")[:_MOST_PROBLEMS],
    }
    return render(request, "system/system.html", context)


def _jobs_of(scheduler: Process) -> list[InternalJob]:
    """The minor ones appear only once they have failed."""
    reported = vitals.read(scheduler.vitals)
    main = [InternalJob(*_JOBS[name], reported[name]) for name in _JOBS if name in reported]
    minor = [(name, each) for name, each in reported.items() if name not in _JOBS and each.error]
    return main + [InternalJob(name.capitalize(), "", each) for name, each in minor]
