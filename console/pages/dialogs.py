"""A spec's form in the dialog. A button's post opens it, and its own post acts."""

from collections.abc import Callable, Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse

from console.forms import SpecForm
from console.forms.form import S
from console.pages.acting import in_dialog


def is_answer(request: HttpRequest) -> bool:
    return "_answer" in request.POST


def ask(
    request: HttpRequest,
    form: SpecForm[S],
    act: Callable[[S], HttpResponse],
    wording: Mapping[str, Any],
    initial: Mapping[str, Any] = {},
) -> HttpResponse:
    """`wording` gives its `title`, its `text`, its button's `verb` and any `pauses` to name."""
    if is_answer(request):
        with form.receive(request.POST).showing_problems():
            return act(form.parse())
    else:
        form.fill(initial)
    return in_dialog(request, "forms/dialog.html", {**wording, "form": form})
