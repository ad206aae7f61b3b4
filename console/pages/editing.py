"""The one view behind every spec form."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from console.forms import Choices, SpecForm
from console.forms.slots import humanise
from console.pages.headings import crumbs_to
from console.templatetags.definitions import url_of
from scheduling.models import Definition
from scheduling.shapes import Invalid, Problem, Spec

S = TypeVar("S", bound=Spec)


@dataclass(frozen=True)
class Preview:
    """Something drawn from what is typed, before it is saved."""

    template: str
    facts: Callable[[dict[str, Any]], dict[str, Any]]

    @classmethod
    def unless_invalid(
        cls, template: str, facts: Callable[[dict[str, Any]], dict[str, Any]]
    ) -> "Preview":
        def facts_or_obstacles(draft: dict[str, Any]) -> dict[str, Any]:
            try:
                return facts(draft)
            except Invalid as error:
                return obstacles(error)

        return cls(template, facts_or_obstacles)


class Done(NamedTuple):
    """What to say and where to go, after saving something that is not a definition."""

    message: str
    url: str


def edit(
    request: HttpRequest,
    form: SpecForm[S],
    *,
    initial: Mapping[str, Any],
    save: Callable[[S], Definition | Done],
    page: Mapping[str, Any],
    preview: Preview | None = None,
    trial: Preview | None = None,
    advice: Preview | None = None,
) -> HttpResponse:
    """Shows the form, reshapes it, previews it or saves it, as the request asks.

    `page` comes from `creating` or `changing`, and may add a `description`, a `caution`, and
    links to edit related things `elsewhere`. `preview` follows the typing; `trial` answers the
    form's Test button; `advice` is slower, and waits for a rest in the typing.
    """
    asides = {"preview": preview, "trial": trial, "advice": advice}
    if request.method != "POST":
        form.fill(initial)
    elif "_edit" in request.POST:
        form.receive(request.POST).edit(request.POST["_edit"])
        return render(request, "forms/fields.html", {"form": form})
    elif asked := asides.get(request.POST.get("_show", "")):
        return render(request, asked.template, asked.facts(form.receive(request.POST).draft()))
    else:
        with form.receive(request.POST).showing_problems():
            saved = save(form.parse())
            if not isinstance(saved, Done):
                saved = Done(f"Saved the {saved.scope} “{saved.name}”.", url_of(saved))
            messages.success(request, saved.message)
            return redirect(saved.url)
    context = {**page, "form": form}
    if preview:
        context |= {"preview_template": preview.template, **preview.facts(form.draft())}
    return editor_page(request, context)


def adjust(
    request: HttpRequest, current: S, save: Callable[[S], None], *, back: str, **page: Any
) -> HttpResponse:
    """A short form of plain fields, for what is not a definition."""
    form = SpecForm(type(current))
    if request.method == "POST":
        with form.receive(request.POST).showing_problems():
            save(form.parse())
            messages.success(request, "Saved.")
            return redirect(back)
    else:
        form.fill(current.model_dump(mode="json"))
    context = {**page, "submit": "Save", "back": back, "form": form}
    return editor_page(request, context)


def creating(scope: str, inside: Definition | None = None) -> dict[str, Any]:
    crumbs = crumbs_to(inside) if inside else [(f"{scope.capitalize()}s", reverse(f"{scope}s"))]
    title, submit = f"New {scope}", f"Create {scope}"
    return {"title": title, "submit": submit, "crumbs": crumbs, "back": crumbs[-1][1]}


def changing(thing: Definition) -> dict[str, Any]:
    title, crumbs = f"Edit {thing.scope}", crumbs_to(thing)
    return {"title": title, "submit": "Save", "crumbs": crumbs, "back": url_of(thing)}


def names(rows: QuerySet[Any]) -> Choices:
    """Specs refer to things by name."""
    return dict(rows.order_by("name").values_list("name", "name"))


def obstacles(error: Invalid) -> dict[str, Any]:
    """The facts of a preview that cannot be drawn yet."""
    return {"obstacles": [_named(problem) for problem in error.problems]}


def _named(problem: Problem) -> str:
    """Away from its field, a message needs the field's name."""
    keys = [part for part in problem.path if isinstance(part, str)]
    return f"{humanise(keys[-1])}: {problem.message}" if keys else problem.message


def editor_page(request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
    status = 422 if context["form"].errors else 200
    return render(request, "forms/editor.html", context, status=status)
