"""Limits on guessing. django-axes counts in the database, so they hold across web processes."""

from typing import Any

from axes.handlers.proxy import AxesProxyHandler
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.signals import user_login_failed
from django.db.models import Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

PER_NAME_AND_ADDRESS, PER_NAME, PER_ADDRESS = 5, 20, 100

Credentials = dict[str, Any] | None


def counted_name(request: HttpRequest, credentials: Credentials) -> str:
    """A directory's names work in any case, which must not multiply the tries."""
    return str((credentials or {}).get("username", "")).lower()


def failure_limit(request: Any, credentials: Credentials) -> int:
    """axes has one limit, for a name at an address. It drops to none past a wider one."""
    since = timezone.now() - settings.AXES_COOLOFF_TIME
    name = Q(username=counted_name(request, credentials))
    failures = AccessAttempt.objects.filter(attempt_time__gte=since).aggregate(
        name=Sum("failures_since_start", filter=name, default=0),
        address=Sum(
            "failures_since_start", filter=Q(ip_address=request.axes_ip_address), default=0
        ),
    )
    is_over = failures["name"] >= PER_NAME or failures["address"] >= PER_ADDRESS
    return 0 if is_over else PER_NAME_AND_ADDRESS


def is_locked_out(request: HttpRequest, name: str) -> bool:
    """If so, the answer to this request is replaced by `refusal`."""
    locked = not AxesProxyHandler.is_allowed(request, {"username": name})
    vars(request)["axes_locked_out"] = locked
    return locked


def count_failure(request: HttpRequest, name: str) -> None:
    user_login_failed.send(__name__, credentials={"username": name}, request=request)


def refusal(request: HttpRequest, response: HttpResponse, credentials: Credentials) -> HttpResponse:
    wait = int(settings.AXES_COOLOFF_TIME.total_seconds())
    text = f"Wait {wait // 60} minutes, then try again."
    page = render(request, "accounts/message.html", {"title": "Too many tries", "text": text})
    return HttpResponse(page.content, status=429, headers={"Retry-After": str(wait)})
