from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Schema

from console.alert_rules import rules_in_force, try_target
from console.api import shapes
from console.api.definitions import project_at
from console.api.gate import Noun
from console.api.jobs import job_at
from console.api.paging import Id, Page, Paging, page_of
from console.pages.requests import actor
from scheduling.actions import channels
from scheduling.actions.alert_tests import send_test
from scheduling.models import Channel
from scheduling.shapes import Spec, Text
from scheduling.specs.alerts import ChannelSpec

endpoint = Noun("Alerts")


class Rule(Schema):
    words: str
    source: str
    addresses: list[str]

    @staticmethod
    def resolve_addresses(rule: Any) -> list[str]:
        return [target.address for target in rule.targets]


class Trial(Spec):
    rule: Id = Field(0, description="Its place among the rules in force, from 0.")
    to: Text = Field(description="One of that rule's addresses.")


@endpoint("GET /projects/{project_id}/alerts", "project-alerts", list[Rule])
def list_project_alerts(request: HttpRequest, project_id: int) -> Any:
    return rules_in_force(project_at(project_id))


@endpoint("GET /jobs/{pk}/alerts", "job", list[Rule])
def list_job_alerts(request: HttpRequest, pk: int) -> Any:
    return rules_in_force(job_at(pk))


@endpoint("POST /projects/{pk}/alerts/test", "project-alert-test")
def try_project_alert(request: HttpRequest, pk: int, trial: Trial) -> None:
    try_target(project_at(pk), trial.rule, trial.to, by=actor(request))


@endpoint("POST /jobs/{pk}/alerts/test", "job-alert-test")
def try_job_alert(request: HttpRequest, pk: int, trial: Trial) -> None:
    try_target(job_at(pk), trial.rule, trial.to, by=actor(request))


@endpoint("GET /channels", "channels", Page[shapes.Channel])
def list_channels(request: HttpRequest, place: Paging) -> Any:
    return page_of(shapes.Channel, Channel.objects.all(), place)


@endpoint("POST /channels 201", "channel-new", shapes.Channel)
def create_channel(request: HttpRequest, spec: ChannelSpec) -> Any:
    return channels.save_channel(spec, by=actor(request))


@endpoint("GET /channels/{pk}", "channels", shapes.Channel, etag="channel-edit")
def get_channel(request: HttpRequest, pk: int) -> Any:
    return get_object_or_404(Channel, pk=pk)


@endpoint("PUT /channels/{pk}", "channel-edit", shapes.Channel)
def change_channel(request: HttpRequest, pk: int, spec: ChannelSpec) -> Any:
    """It keeps its name, and its URL if none is given."""
    return channels.save_channel(spec, by=actor(request), channel=get_channel(request, pk))


@endpoint("DELETE /channels/{pk}", "channel-delete")
def delete_channel(request: HttpRequest, pk: int) -> None:
    channels.delete_channel(get_channel(request, pk), by=actor(request))


@endpoint("POST /channels/{pk}/test", "channel-test")
def try_channel(request: HttpRequest, pk: int) -> None:
    send_test(get_channel(request, pk).address, by=actor(request))
