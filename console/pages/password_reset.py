from typing import Any

from axes.utils import reset as forget_failures
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import INTERNAL_RESET_SESSION_TOKEN, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from console.sign_in.forms import AddressForm, NewPasswordForm
from console.sign_in.reset_mail import mail_reset_links
from console.sign_in.throttling import count_failure, is_locked_out
from scheduling.actions import Actor
from scheduling.actions.own_account import change_password
from scheduling.actions.second_factor import has_second_factor

_NO_MAIL = (
    "Rota has no mail server, so it cannot send you a link. Ask an administrator to set a new "
    "password for you, or run “rota changepassword NAME” on Rota's machine. "
    "Setting ROTA_EMAIL_URL turns the links on."
)
_SENT = (
    "If an account has that address, a link is on its way. For an account from your "
    "organisation's directory or single sign-on, change the password there."
)
_SPENT = "It has been used, or is too old. Ask for another from the sign-in page."


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    title = "Reset your password"
    if not settings.ROTA_EMAIL_URL:
        return _message(request, title, _NO_MAIL)
    form = AddressForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        address = form.cleaned_data["email"]
        # Counted apart from sign-ins, since a username may be an address but has no space.
        if not is_locked_out(request, name := f"reset {address}"):
            count_failure(request, name)
            if not is_locked_out(request, name):
                mail_reset_links(address)
        return _message(request, "Check your mail", _SENT)
    return render(
        request, "accounts/form.html", {"title": title, "submit": "Send link", "form": form}
    )


class Reset(PasswordResetConfirmView):
    """It signs nobody in, so a second factor still has to be given."""

    form_class = NewPasswordForm
    template_name = "accounts/form.html"
    title = "Choose a password"
    extra_context = {"submit": "Set password"}

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        if not context["validlink"]:
            return _message(self.request, "That link no longer works", _SPENT, status=403)
        return super().render_to_response(context, **options)

    def form_valid(self, form: Any) -> HttpResponse:
        password = form.cleaned_data["new_password1"]
        change_password(form.user, password, by=Actor(form.user, via="reset link"))
        del self.request.session[INTERNAL_RESET_SESSION_TOKEN]
        # With a second factor, the failures may be guesses at its code by whoever has the mailbox.
        if not has_second_factor(form.user):
            forget_failures(username=form.user.username.lower())
        return _message(self.request, "Your password is set", "Sign in with it now.")


def _message(request: HttpRequest, title: str, text: str, status: int = 200) -> HttpResponse:
    return render(request, "accounts/message.html", {"title": title, "text": text}, status=status)
