from typing import Any

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from scheduling.actions import Denied
from scheduling.actions.first_administrator import create_first_administrator, is_setup_token
from scheduling.models import User


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    extra_context = {"title": "Sign in", "submit": "Sign in"}
    redirect_authenticated_user = True

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, has_users=User.objects.exists())


class AdministratorForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}
        help_texts = {"username": ""}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["password1"].help_text = "At least 8 characters, and not a common one."
        self.fields["password2"].label, self.fields["password2"].help_text = "Password again", ""


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not is_setup_token(token):
        raise Denied("This link has been used, or `rota serve` has printed a newer one.")
    form = AdministratorForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        login(request, create_first_administrator(token, form.save(commit=False)))
        return redirect("home")
    context = {"title": "Welcome to Rota", "submit": "Create administrator", "form": form}
    return render(request, "accounts/setup.html", context)
