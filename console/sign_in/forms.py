from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import BaseUserCreationForm, SetPasswordForm, UsernameField
from django.db import transaction
from django.http import HttpRequest

from console.sign_in.throttling import count_failure, is_locked_out
from scheduling.actions.second_factor import WRONG_CODE, spend_code
from scheduling.models import SecondFactor, User

_PASSWORD_RULES = "At least 8 characters, and not a common one."


def _code_field(help_text: str) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "one-time-code", "spellcheck": "false"})
    return forms.CharField(label="Code", help_text=help_text, max_length=40, widget=widget)


class AdministratorForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}
        help_texts = {"username": ""}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["password1"].help_text = _PASSWORD_RULES
        self.fields["password2"].label, self.fields["password2"].help_text = "Password again", ""


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["new_password1"].help_text = _PASSWORD_RULES
        again = self.fields["new_password2"]
        again.label, again.help_text = "New password again", ""


class AddressForm(forms.Form):
    email = forms.EmailField(label="E-mail address", max_length=254)


class Proof(forms.Form):
    """Asks for something that only `user` has. A wrong answer counts as a failed sign-in."""

    def __init__(self, user: User, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.user, self.request = user, request


class PasswordProof(Proof):
    password = forms.CharField(
        label="Current password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def clean_password(self) -> None:
        given = self.cleaned_data["password"]
        if authenticate(self.request, username=self.user.username, password=given) != self.user:
            raise forms.ValidationError("That is not your password.")


class CodeProof(Proof):
    code = _code_field("From your authenticator app, or one of your recovery codes.")

    def __init__(self, user: User, request: HttpRequest) -> None:
        super().__init__(user, request)
        self.fields["code"].widget.attrs["autofocus"] = True

    def clean_code(self) -> None:
        name = self.user.username
        with transaction.atomic():
            # One at a time, or guesses that arrive together would all pass before one is counted.
            SecondFactor.objects.select_for_update().filter(user=self.user).first()
            if not is_locked_out(self.request, name):
                if spend_code(self.user, self.cleaned_data["code"]):
                    return
                count_failure(self.request, name)
        raise forms.ValidationError(WRONG_CODE)


class NewFactorForm(PasswordProof):
    code = _code_field("The six digits that the app now shows.")
