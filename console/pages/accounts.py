"""Signing in and out, and the link that creates the first administrator."""

from typing import Any

from django.conf import settings
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from console.sign_in import gate
from console.sign_in.forms import AdministratorForm, CodeProof
from scheduling.actions import Denied
from scheduling.actions.first_administrator import create_first_administrator, is_setup_token
from scheduling.actions.single_sign_on import account_for
from scheduling.changes import Topic, announce
from scheduling.models import User

_AFTER_PROVIDER = "after_provider"


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    extra_context = {"title": "Sign in", "submit": "Sign in"}
    redirect_authenticated_user = True

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        provider = settings.ROTA_OIDC and settings.ROTA_OIDC.name
        return super().get_context_data(**context, has_users=User.objects.exists(), sso=provider)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        return gate.admit(self.request, form.get_user(), self.get_success_url())


@login_not_required
def code(request: HttpRequest) -> HttpResponse:
    if (user := gate.halfway(request)) is None:
        return redirect("sign-in")
    form = CodeProof(user, request)
    if form.is_valid():
        return gate.let_in(request, user, gate.destination(request))
    context = {"title": "Second factor", "submit": "Sign in", "form": form}
    return render(request, "accounts/form.html", context)


@login_not_required
def to_provider(request: HttpRequest) -> HttpResponse:
    if not (provider := settings.ROTA_OIDC):
        raise Http404
    from console.sign_in.oidc import leave_for_provider

    request.session[_AFTER_PROVIDER] = gate.destination(request)
    return leave_for_provider(request, provider)


@login_not_required
def from_provider(request: HttpRequest) -> HttpResponse:
    if not (provider := settings.ROTA_OIDC):
        raise Http404
    from console.sign_in.oidc import claims_on_return

    user = account_for(claims_on_return(request, provider), provider.domains)
    return gate.admit(request, user, request.session.pop(_AFTER_PROVIDER, "/"))


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    logout(request)
    announce(Topic.SESSIONS)
    return redirect("sign-in")


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not is_setup_token(token):
        raise Denied("This link has been used, or `rota serve` has printed a newer one.")
    form = AdministratorForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        user = create_first_administrator(token, form.save(commit=False))
        return gate.let_in(request, user, gate.destination(request))
    context = {"title": "Welcome to Rota", "submit": "Create administrator", "form": form}
    return render(request, "accounts/setup.html", context)
