"""How a button's action answers: with a question, a toast or another page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, reswap, retarget, trigger_client_event

from scheduling.actions import Denied
from scheduling.actions.actor import Unseen
from scheduling.shapes import Invalid

_MOST_NAMED = 100


@dataclass
class Question(Exception):
    title: str
    text: str
    verb: str
    affected: Sequence[str] = ()
    destructive: bool = False
    # What its button sends. An answer to another question brings this one up.
    answer: str = "yes"

    @property
    def lines(self) -> list[str]:
        more = len(self.affected) - _MOST_NAMED
        return [*self.affected[:_MOST_NAMED], *([f"and {more:,} more"] if more > 0 else [])]


def confirm(request: HttpRequest, question: Question) -> None:
    """Returns only if the request is the dialog's answer, which repeats the first request."""
    if request.POST.get("confirmed") != question.answer:
        raise question


def action(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @require_POST
    @wraps(view)
    def act(request: HttpRequest, **route: Any) -> HttpResponse:
        try:
            return view(request, **route)
        except Question as question:
            return in_dialog(request, "components/confirmation.html", {"question": question})
        except Invalid as error:
            return toast(request, " ".join(p.message for p in error.problems), failed=True)
        except (Http404, Unseen):
            return toast(request, "That no longer exists.", failed=True)
        except Denied as error:
            return toast(request, str(error), failed=True)

    return act


def in_dialog(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    return reswap(retarget(render(request, template, context), "#dialog"), "innerHTML")


def toast(request: HttpRequest, text: str, *, link: str = "", failed: bool = False) -> HttpResponse:
    """The page stays where it is, and refreshes."""
    context = {"text": text, "link": link, "failed": failed}
    response = retarget(render(request, "components/toast.html", context), "#toasts")
    return trigger_client_event(reswap(response, "innerHTML"), "rota:acted", {"target": "body"})


def go_to(request: HttpRequest, url: str, text: str) -> HttpResponse:
    messages.success(request, text)
    return HttpResponseClientRedirect(url)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
