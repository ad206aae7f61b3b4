"""The alert rules in force for a project or a job, in words."""

from dataclasses import dataclass
from typing import NamedTuple

from django.http import Http404

from console.forms import Choices
from scheduling.actions import Actor
from scheduling.actions.alert_tests import open_test_task, send_test
from scheduling.engine.alerts.subjects import BUILT_IN, policy_of
from scheduling.models import Channel, Job, Project, Task
from scheduling.recurrence.words import clock_time
from scheduling.shapes import format_duration
from scheduling.specs.alerts import THRESHOLDS, AlertRule

TASK = "task"
_OUTCOMES = {
    "failure": "failure",
    "timeout": "timeout",
    "lost_agent": "lost agent",
    "missed": "missed times",
    "recovery": "recovery",
    "success": "success",
}
_WAYS = {"email": "E-mail to", "channel": "The channel", "log": "The service's log, as"}


class Target(NamedTuple):
    address: str
    words: str


@dataclass
class RuleInForce:
    rule: AlertRule
    source: str
    # Those of its events that no nearer rule has replaced.
    events: list[str]

    @property
    def words(self) -> str:
        return f"On {', '.join(_event_in_words(self.rule, event) for event in self.events)}"

    @property
    def targets(self) -> list[Target]:
        parts = [(address, *address.split(":", 1)) for address in self.rule.addresses]
        targets = [Target(address, f"{_WAYS[kind]} {name}") for address, kind, name in parts]
        if (task := self.rule.task) is not None:
            people = ", ".join((*task.users, *task.groups)) or "everybody"
            targets.append(Target(TASK, f"A task for {people}"))
        return targets


def rules_in_force(thing: Job | Project) -> list[RuleInForce]:
    project, own = (thing.project, thing.alerts) if isinstance(thing, Job) else (thing, "{}")
    policy, defaults = policy_of(project.definition, own), policy_of(project.definition)
    found: dict[AlertRule, RuleInForce] = {}
    for event in (*_OUTCOMES, *THRESHOLDS):
        for rule in policy.on(event):
            source = "The project's default" if rule in defaults.on(event) else "The job's own"
            source = "Built in" if rule is BUILT_IN else source
            found.setdefault(rule, RuleInForce(rule, source, [])).events.append(event)
    return list(found.values())


def try_target(thing: Job | Project, rule: int, address: str, *, by: Actor) -> Task | str:
    """Only a target that a saved rule names. Gives the task opened, or the target in words."""
    shown = dict(enumerate(rules_in_force(thing))).get(rule)
    if not shown or address not in dict(shown.targets):
        raise Http404
    project = thing.project if isinstance(thing, Job) else thing
    if address == TASK and shown.rule.task is not None:
        return open_test_task(project, shown.rule.task, by=by)
    send_test(address, by=by, within=project)
    return dict(shown.targets)[address]


def menus(project: Project | None) -> dict[str, Choices]:
    """For a form that holds rules."""
    granted = Channel.objects.granted_to(project).order_by("name")
    return {"alerts.*.channels": dict(granted.values_list("name", "name"))}


def _event_in_words(rule: AlertRule, event: str) -> str:
    if event == "failure" and rule.failures_in_a_row > 1:
        return f"{rule.failures_in_a_row} failures in a row"
    if event == "skips_in_a_row":
        return "a skip" if rule.skips_in_a_row == 1 else f"{rule.skips_in_a_row} skips in a row"
    if event == "not_started_after" and rule.not_started_after:
        return f"a delay of {format_duration(rule.not_started_after)}"
    if event == "running_longer_than" and rule.running_longer_than:
        return f"a run longer than {format_duration(rule.running_longer_than)}"
    if event == "not_succeeded_by" and rule.not_succeeded_by is not None:
        return f"no success by {clock_time(rule.not_succeeded_by)}"
    return _OUTCOMES[event]
