"""For monitors and load balancers, which cannot sign in."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse

from scheduling import clock
from scheduling.engine.presence import health


@login_not_required
def whole(request: HttpRequest) -> JsonResponse:
    checks = _checks()
    return _answer(checks, healthy=checks["database"] and checks["scheduler"])


@login_not_required
def web(request: HttpRequest) -> JsonResponse:
    answers = _checks()["database"]
    return _answer({"database": answers}, healthy=answers)


def _checks() -> dict[str, bool]:
    try:
        alive = health(clock.now())
    except (DatabaseError, InterfaceError):
        return {"database": False, "scheduler": False, "agent": False}
    return {"database": True, "scheduler": alive.scheduler, "agent": alive.agent}


def _answer(checks: dict[str, bool], *, healthy: bool) -> JsonResponse:
    return JsonResponse(checks, status=200 if healthy else 503)
