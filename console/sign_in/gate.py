"""From a first factor that was accepted to a session, by way of the second if there is one."""

from datetime import timedelta

from django.contrib.auth import login
from django.http import HttpRequest, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from scheduling import clock
from scheduling.actions.second_factor import has_second_factor
from scheduling.models import User

_HALFWAY = "halfway"
_TIME_FOR_A_CODE = timedelta(minutes=10)


def destination(request: HttpRequest) -> str:
    wish = request.GET.get("next", "")
    return wish if url_has_allowed_host_and_scheme(wish, allowed_hosts=None) else reverse("home")


def admit(request: HttpRequest, user: User, then: str) -> HttpResponseRedirect:
    if not has_second_factor(user):
        return let_in(request, user, then)
    request.session.cycle_key()
    request.session[_HALFWAY] = {
        "user": user.pk,
        "password": user.get_session_auth_hash(),
        "until": (clock.now() + _TIME_FOR_A_CODE).timestamp(),
    }
    return redirect(reverse("sign-in-code", query={"next": then}))


def halfway(request: HttpRequest) -> User | None:
    """Who still owes a code, unless the password or the account has changed since."""
    waiting = request.session.get(_HALFWAY)
    if not waiting or waiting["until"] < clock.now().timestamp():
        return None
    user = User.objects.filter(pk=waiting["user"], is_active=True).first()
    return user if user and user.get_session_auth_hash() == waiting["password"] else None


def let_in(request: HttpRequest, user: User, then: str) -> HttpResponseRedirect:
    request.session.pop(_HALFWAY, None)
    login(request, user, backend="console.sign_in.backend.Passwords")
    return HttpResponseRedirect(then)
