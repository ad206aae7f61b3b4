"""For monitors and load balancers, which cannot sign in."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse

from scheduling import clock
from scheduling.engine.presence import health, unable_to_write
from scheduling.models import Process


@login_not_required
def whole(request: HttpRequest) -> JsonResponse:
    checks = _checks()
    return _answer(checks, healthy=checks["writable"] and checks["scheduler"])


@login_not_required
def web(request: HttpRequest) -> JsonResponse:
    answers = _checks()["database"]
    return _answer({"database": answers}, healthy=answers)


def _checks() -> dict[str, bool]:
    try:
        alive = health(clock.now())
    except (DatabaseError, InterfaceError):
        return {"database": False, "writable": False, "scheduler": False, "agent": False}
    return {
        "database": True,
        # By this process's own heartbeat: a request that anybody can make must not write.
        "writable": Process.Kind.WEB not in unable_to_write,
        "scheduler": alive.scheduler and not alive.stalled,
        "agent": alive.agent,
    }


def _answer(checks: dict[str, bool], *, healthy: bool) -> JsonResponse:
    return JsonResponse(checks, status=200 if healthy else 503)
