"""One's own API tokens and calendar feeds, and an operation's trigger URLs."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from console.forms import SpecForm
from console.pages import dialogs, editing
from console.pages.acting import Question, action, confirm, in_dialog, toast
from console.pages.requests import actor
from console.secret_urls import feed_url, trigger_url
from scheduling import clock
from scheduling.actions import tokens
from scheduling.models import Environment, Operation, Project, Token
from scheduling.specs.job import DEFAULT_ENVIRONMENT
from scheduling.specs.tokens import TokenSpec, TriggerUrlSpec


def index(request: HttpRequest) -> HttpResponse:
    by = actor(request)
    own = Token.objects.filter(user=by.user).exclude(kind=Token.Kind.TRIGGER).order_by("kind", "pk")
    names = dict(by.projects().values_list("pk", "name"))
    context = {
        "title": "API tokens and feeds",
        "description": "Each lets a program act as you, and never gives it more than you have.",
        "crumbs": [("Your account", reverse("account"))],
        "topics": "definitions",
        "now": clock.now(),
        "tokens": [(t, [names[pk] for pk in t.only_projects or () if pk in names]) for t in own],
    }
    return render(request, "tokens/index.html", context)


@action
def create(request: HttpRequest) -> HttpResponse:
    by = actor(request)

    def act(spec: TokenSpec) -> HttpResponse:
        assert by.user
        advice = "Send it as “Authorization: Bearer …”, or put it in ROTA_TOKEN for rota --url."
        return _reveal(request, spec.name, tokens.create_token(by.user, spec, by=by)[1], advice)

    form = SpecForm(TokenSpec, choices={"projects": editing.names(by.projects())})
    wording = {"title": "New API token", "verb": "Create token"}
    return dialogs.ask(request, form, act, wording, {"role": "viewer", "expires_after": "90d"})


@action
def subscribe(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.objects, pk=pk)
    text = "Whoever has the address sees its jobs' names and coming times, until you revoke it."
    confirm(request, Question(f"Make a calendar feed of “{project}”?", text, "Make feed"))
    url = feed_url(request, tokens.create_feed(project, by=actor(request))[1])
    advice = "Subscribe to this address in your calendar program. Revoke it on your account's page."
    return _reveal(request, project.name, url, advice)


@action
def add_trigger_url(request: HttpRequest, pk: int) -> HttpResponse:
    operation = get_object_or_404(Operation.objects, pk=pk)

    def act(spec: TriggerUrlSpec) -> HttpResponse:
        secret = tokens.create_trigger_url(operation, spec, by=actor(request))[1]
        advice = "A POST to this address starts a run."
        return _reveal(request, spec.name, trigger_url(request, secret), advice)

    choices = {
        "environment": editing.names(Environment.objects.all()),
        "profile": {name: name for name in operation.spec.profiles},
    }
    wording = {
        "title": f"New trigger URL for “{operation}”",
        "text": "Whoever has it can start this operation in your name, as an operator could.",
        "verb": "Create URL",
    }
    form = SpecForm(TriggerUrlSpec, choices=choices)
    return dialogs.ask(request, form, act, wording, {"environment": DEFAULT_ENVIRONMENT})


@action
def revoke(request: HttpRequest, token_id: int, pk: int | None = None) -> HttpResponse:
    """One's own, or with `pk` that operation's."""
    by = actor(request)
    rows = Token.objects.filter(user=by.user) if pk is None else Token.objects.all()
    token = get_object_or_404(rows, pk=token_id, operation=pk)
    title = f"Revoke the {token.get_kind_display()} “{token}”?"
    confirm(request, Question(title, "It stops working at once.", "Revoke", destructive=True))
    tokens.revoke_token(token, by=by)
    return toast(request, f"Revoked “{token}”.")


def _reveal(request: HttpRequest, name: str, secret: str, advice: str) -> HttpResponse:
    context = {"name": name, "secret": secret, "advice": advice}
    return in_dialog(request, "tokens/secret.html", context)
