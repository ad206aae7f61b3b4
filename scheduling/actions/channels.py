"""Channels: administrators create them, and grant them to projects."""

import json

from django.db.models import QuerySet

from scheduling.actions.actor import Actor
from scheduling.actions.change import changing
from scheduling.actions.references import References
from scheduling.changes import Topic
from scheduling.engine.alerts.desk import Desk
from scheduling.engine.alerts.services import ServiceError, service_at
from scheduling.models import Channel, Job, Message, Outlet, Project
from scheduling.sealing import seal
from scheduling.shapes import Invalid, stored
from scheduling.specs.alerts import ChannelSpec, JobAlerts


def spec_of(channel: Channel) -> ChannelSpec:
    """Without its URL."""
    projects = tuple(sorted(project.name for project in channel.projects.all()))
    return ChannelSpec(name=channel.name, every_project=channel.every_project, projects=projects)


def save_channel(spec: ChannelSpec, *, by: Actor, channel: Channel | None = None) -> Channel:
    """Creates one, or changes `channel`, which keeps its name, and its URL if none is given."""
    by.require_administrator()
    url = spec.url.strip()
    if not (url or channel):
        raise Invalid.at("url", message="This is required.")
    try:
        service = str(service_at(url).service_name) if url else ""
    except ServiceError as error:
        raise Invalid.at("url", message=str(error)) from None
    with changing(by, Topic.OUTBOX) as change:
        row = _current(channel) if channel else Channel(name=spec.name)
        if not channel and Channel.objects.filter(name=spec.name).exists():
            raise Invalid.at("name", message="Another channel has this name.")
        before = spec_of(row).to_json() if channel else ""
        known = References(Project.objects.all(), spec.projects)
        projects = [known.get(name, "projects") for name in spec.projects]
        if channel and not spec.every_project:
            _require_unused(row, Project.objects.exclude(name__in=spec.projects))
        row.every_project = spec.every_project
        if url:
            row.service, row.sealed_url = service, seal(url)
            # What waits need not sit out the pause that the old URL earned.
            Outlet.objects.filter(address=row.address, failures__gt=0).update(not_before=change.now)
        row.save()
        row.projects.set(projects)
        after = spec_of(row).dump() | ({"url": "replaced"} if url and channel else {})
        change.audit("changed" if channel else "created", row, before, json.dumps(after))
    return row


def delete_channel(channel: Channel, *, by: Actor) -> None:
    """Drops the messages that still wait for it."""
    with changing(by, Topic.OUTBOX) as change:
        channel = _current(channel)
        _require_unused(channel, Project.objects.all())
        change.audit("deleted", channel)
        Message.objects.filter(address=channel.address).delete()
        Outlet.objects.filter(address=channel.address).delete()
        desk = Desk(change.now)
        desk.close(channel.address, "The channel has been deleted.")
        desk.save()
        channel.delete()


def _current(channel: Channel) -> Channel:
    if found := Channel.objects.filter(pk=channel.pk).first():
        return found
    raise Invalid.at(message=f"The channel “{channel}” has been deleted.")


def _require_unused(channel: Channel, projects: QuerySet[Project]) -> None:
    """Otherwise a rule would go on looking as if somebody heard it."""
    jobs = Job.objects.filter(project__in=projects, alerts__contains='"channels"')
    users = [
        *((f"project “{project}”", project.spec.alerts) for project in projects),
        *(
            (f"job “{project}/{name}”", stored(JobAlerts, alerts).alerts)
            for project, name, alerts in jobs.values_list("project__name", "name", "alerts")
        ),
    ]
    for user, rules in users:
        if any(channel.name in rule.channels for rule in rules):
            raise Invalid.at(message=f"The {user} still sends alerts to “{channel}”.")
