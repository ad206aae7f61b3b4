"""Override profiles. An address names one with `?name=`, since a name may hold a slash."""

from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from console.forms.profile import NamedProfile, ProfileForm
from console.pages import editing
from console.pages.acting import Question, action, confirm, go_to, toast
from console.pages.requests import actor
from console.templatetags.definitions import url_of
from scheduling.actions import profiles
from scheduling.models import Operation
from scheduling.specs.profile import Profile


def new(request: HttpRequest, pk: int) -> HttpResponse:
    return _editor(request, get_object_or_404(Operation.objects, pk=pk), None)


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    return _editor(request, *_named(request, pk))


@action
def copy(request: HttpRequest, pk: int) -> HttpResponse:
    operation, name = _named(request, pk)
    made = profiles.copy_profile(operation, name, by=actor(request))
    url = f"{url_of(operation, 'profile')}?{urlencode({'name': made})}"
    return go_to(request, url, f"Made the profile “{made}”.")


@action
def toggle(request: HttpRequest, pk: int) -> HttpResponse:
    operation, name = _named(request, pk)
    enabled = request.GET.get("to") == "on"
    if not enabled and (jobs := profiles.jobs_using(operation, name)):
        title, text = f"Disable the profile “{name}”?", "The runs of these jobs will be skipped:"
        confirm(request, Question(title, text, "Disable", [job.name for job in jobs]))
    profiles.enable_profile(operation, name, enabled, by=actor(request))
    return toast(request, f"{'Enabled' if enabled else 'Disabled'} the profile “{name}”.")


@action
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    operation, name = _named(request, pk)
    title, text = f"Delete the profile “{name}”?", "This is refused while a job or a step uses it."
    confirm(request, Question(title, text, "Delete profile", destructive=True))
    profiles.delete_profile(operation, name, by=actor(request))
    return toast(request, f"Deleted the profile “{name}”.")


def _named(request: HttpRequest, pk: int) -> tuple[Operation, str]:
    operation, name = get_object_or_404(Operation.objects, pk=pk), request.GET.get("name", "")
    if name not in operation.spec.profiles:
        raise Http404
    return operation, name


def _editor(request: HttpRequest, operation: Operation, name: str | None) -> HttpResponse:
    form = ProfileForm(operation)

    def save(spec: NamedProfile) -> Operation:
        profile = Profile.take(spec)
        profiles.save_profile(operation, spec.name, profile, by=actor(request), replacing=name)
        return operation

    def facts(draft: dict[str, Any]) -> dict[str, Any]:
        return {
            "steps": form.arrangement(draft),
            "own_steps": form.base.steps,
            "skipped": draft.get("skip_steps", ()),
            "users": profiles.jobs_using(operation, name) if name else None,
        }

    page = editing.creating("profile", operation)
    return editing.edit(
        request,
        form,
        initial={"name": name, **form.base.profiles[name].dump()} if name else {},
        save=save,
        page=page | {"title": "Edit profile", "submit": "Save"} if name else page,
        preview=editing.Preview("operations/profile_draft.html", facts),
    )
