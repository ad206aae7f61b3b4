from typing import cast

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from console.forms import SpecForm
from console.pages import editing
from console.pages.requests import actor
from scheduling.actions.own_zone import ZoneChoice, choose_own_zone
from scheduling.models import User


def choose(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)

    def save(choice: ZoneChoice) -> editing.Done:
        choose_own_zone(user, choice, by=actor(request))
        zone = choice.timezone or "your browser's zone"
        return editing.Done(f"Times are now written in {zone}.", reverse("account"))

    return editing.edit(
        request,
        SpecForm(ZoneChoice),
        initial={"timezone": user.timezone or None},
        save=save,
        page={
            "title": "Your time zone",
            "description": "It changes how times are written for you, and not when anything runs.",
            "crumbs": [("Your account", reverse("account"))],
            "submit": "Save",
            "back": reverse("account"),
        },
    )
