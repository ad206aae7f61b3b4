from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from console.forms import SpecForm
from console.pages import editing
from console.pages.acting import counted
from console.pages.requests import actor
from scheduling.actions.zones import current_zones, save_zones
from scheduling.specs.zones import ZonesSpec

_CAUTION = (
    "A job's zone is the override if there is one, else its schedule's, else its agent group's,"
    " which is set on the group's page."
    " Saving replans the jobs whose zone changes, and fires no time in the past."
)


def edit(request: HttpRequest) -> HttpResponse:
    actor(request).require_administrator()
    form = SpecForm(ZonesSpec)
    if request.method == "POST":
        with form.receive(request.POST).showing_problems():
            replanned = save_zones(form.parse(), by=actor(request))
            messages.success(request, f"Saved the zones and replanned {counted(replanned, 'job')}.")
            return redirect("settings")
    else:
        form.fill(current_zones().dump())
    page = {"title": "Settings", "submit": "Save", "back": request.path, "caution": _CAUTION}
    context = {**page, "description": "Time zones, for every project.", "form": form}
    return editing.editor_page(request, context)
