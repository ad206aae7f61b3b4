"""Channels, and every address that alerts fail to reach."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from console.forms import SpecForm
from console.lists import Empty
from console.pages import editing
from console.pages.acting import Question, action, confirm, toast
from console.pages.requests import actor
from scheduling.actions.alert_tests import send_test
from scheduling.actions.channels import delete_channel, save_channel, spec_of
from scheduling.engine.alerts.outbox import unsent
from scheduling.models import Channel, Outlet, Project
from scheduling.specs.alerts import ChannelSpec

_CAUTION = (
    "A project that is granted the channel can name it in its alert rules, and never sees the URL."
    " Slack is slack://, Teams is workflows://, PagerDuty is pagerduty:// and a webhook is jsons://."
)


def index(request: HttpRequest) -> HttpResponse:
    actor(request).require_administrator()
    outlets = {outlet.address: outlet for outlet in Outlet.objects.order_by("address")}
    waiting = dict(unsent().values_list("address").annotate(Count("pk")))
    channels = Channel.objects.order_by("name").prefetch_related("projects")
    text = "A channel takes alerts to Slack, Teams, PagerDuty, a webhook or another service."
    context = {
        "title": "Channels",
        "description": "Where alerts can go, besides e-mail, the log and tasks.",
        "topics": "outbox",
        "additions": {"New channel": reverse("channel-new")},
        "channels": [(channel, outlets.get(channel.address)) for channel in channels],
        "failing": [(o, waiting.get(o.address, 0)) for o in outlets.values() if o.failures],
        "empty": Empty("megaphone", "No channels yet", text, "New channel", reverse("channel-new")),
    }
    return render(request, "alerts/channels.html", context)


def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    actor(request).require_administrator()
    channel = None if pk is None else get_object_or_404(Channel, pk=pk)
    form = SpecForm(
        ChannelSpec,
        choices={"projects": editing.names(Project.objects.all())},
        fixed={"name": channel.name} if channel else None,
    )
    if request.method == "POST":
        with form.receive(request.POST).showing_problems():
            saved = save_channel(form.parse(), by=actor(request), channel=channel)
            messages.success(request, f"Saved the channel “{saved}”.")
            return redirect("channels")
    else:
        form.fill(spec_of(channel).dump() if channel else {})
    # Not even what was just typed goes back into a page.
    form.inputs["url"] = []
    context = editing.creating("channel") | {"caution": _CAUTION, "form": form}
    if channel:
        description = "Leave the URL blank to keep the one that is stored."
        context |= {"title": f"Edit {channel}", "submit": "Save", "description": description}
    return editing.editor_page(request, context)


@action
def test(request: HttpRequest, pk: int) -> HttpResponse:
    channel = get_object_or_404(Channel, pk=pk)
    send_test(channel.address, by=actor(request))
    return toast(request, f"Sent a test to {channel}.")


@action
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    channel = get_object_or_404(Channel, pk=pk)
    text = "Its URL cannot be got back, and alerts that still wait for it are dropped."
    title = f"Delete the channel “{channel}”?"
    confirm(request, Question(title, text, "Delete channel", destructive=True))
    delete_channel(channel, by=actor(request))
    return toast(request, f"Deleted the channel “{channel}”.")
