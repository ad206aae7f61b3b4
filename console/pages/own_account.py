"""A person's own password and second factor."""

import textwrap
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from console.pages.requests import actor
from console.sign_in.forms import NewFactorForm, NewPasswordForm, PasswordProof
from console.sign_in.qr import drawing_of
from scheduling.actions import second_factor
from scheduling.actions.own_account import change_password, keeper_of
from scheduling.models import SecondFactor, User
from scheduling.one_time_codes import link_for_apps, new_key
from scheduling.sealing import seal, unseal
from scheduling.shapes import Invalid

_NEW_KEY = "new_second_factor"


def show(request: HttpRequest) -> HttpResponse:
    context = {"keeper": keeper_of(_user(request)), "factor": _factor(request)}
    return render(request, "accounts/account.html", {"title": "Your account", **context})


def password(request: HttpRequest) -> HttpResponse:
    if keeper_of(user := _user(request)) != "rota":
        return redirect("account")
    proof = PasswordProof(user, request)
    form = NewPasswordForm(user, request.POST if proof.is_bound else None)
    if proof.is_valid() and form.is_valid():
        change_password(user, form.cleaned_data["new_password1"], by=actor(request))
        update_session_auth_hash(request, user)
        messages.success(request, "Changed your password, and signed you out everywhere else.")
        return redirect("account")
    return _ask(request, "Change password", proof, form)


def add_factor(request: HttpRequest) -> HttpResponse:
    if _factor(request) or keeper_of(user := _user(request)) == "provider":
        return redirect("account")
    key = unseal(request.session.setdefault(_NEW_KEY, seal(new_key())))
    form = NewFactorForm(user, request)
    if form.is_valid():
        try:
            code = form.cleaned_data["code"]
            codes = second_factor.add_second_factor(user, key, code, by=actor(request))
        except Invalid as error:
            form.add_error("code", str(error))
        else:
            del request.session[_NEW_KEY]
            return _show_codes(request, codes)
    drawing = drawing_of(link_for_apps(key, user.username))
    spaced = " ".join(textwrap.wrap(key, 4))
    return _ask(request, "Turn on second factor", form, drawing=drawing, key=spaced)


def renew_codes(request: HttpRequest) -> HttpResponse:
    if (factor := _factor(request)) is None:
        return redirect("account")
    if (proof := PasswordProof(factor.user, request)).is_valid():
        return _show_codes(request, second_factor.renew_recovery_codes(factor, by=actor(request)))
    return _ask(request, "Make new recovery codes", proof, description="The old ones stop working.")


def remove_factor(request: HttpRequest) -> HttpResponse:
    if (factor := _factor(request)) is None:
        return redirect("account")
    if (proof := PasswordProof(factor.user, request)).is_valid():
        second_factor.remove_second_factor(factor.user, by=actor(request))
        messages.success(request, "Turned off your second factor.")
        return redirect("account")
    effect = "Your password alone will sign you in, and your recovery codes stop working."
    return _ask(request, "Turn off second factor", proof, description=effect)


def _user(request: HttpRequest) -> User:
    return cast(User, request.user)


def _factor(request: HttpRequest) -> SecondFactor | None:
    return SecondFactor.objects.filter(user=_user(request)).first()


def _heading(title: str) -> dict[str, Any]:
    return {"title": title, "crumbs": [("Your account", reverse("account"))]}


def _ask(request: HttpRequest, title: str, *forms: BaseForm, **context: Any) -> HttpResponse:
    status = 422 if any(form.errors for form in forms) else 200
    context |= {**_heading(title), "forms": forms}
    return render(request, "accounts/change.html", context, status=status)


def _show_codes(request: HttpRequest, codes: list[str]) -> HttpResponse:
    return render(request, "accounts/codes.html", {**_heading("Recovery codes"), "codes": codes})
