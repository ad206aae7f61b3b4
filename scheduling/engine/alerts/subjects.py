"""What an alert is about, and the rules that hold for it."""

import logging
from collections.abc import Collection
from functools import lru_cache
from typing import Any, NamedTuple

from scheduling.engine import sql
from scheduling.models import Environment, Job, Operation, Project
from scheduling.shapes import stored
from scheduling.specs import ProjectSpec
from scheduling.specs.alerts import AlertRule, Assignees, JobAlerts

# With nothing configured, no failure is silent.
BUILT_IN = AlertRule(when=("failure", "lost_agent"), task=Assignees())

logger = logging.getLogger("rota.scheduler")


class Subject(NamedTuple):
    """A job, or an operation that was run without one. The fields are columns of `Run`."""

    project_id: int
    operation_id: int
    environment_id: int
    job_id: int | None

    @property
    def key(self) -> str:
        if self.job_id:
            return f"job {self.job_id}"
        return f"operation {self.operation_id} in {self.environment_id}"


class Policy(NamedTuple):
    # Each rule in force, under every event that it holds for.
    rules: dict[str, list[AlertRule]]
    pause_after_failures: int | None

    def on(self, event: str) -> list[AlertRule]:
        return self.rules.get(event, [])


class Profile(NamedTuple):
    name: str
    policy: Policy


@lru_cache(maxsize=1_024)
def policy_of(project_definition: str, job_alerts: str = "{}") -> Policy:
    try:
        own, defaults = (
            stored(JobAlerts, job_alerts),
            stored(ProjectSpec, project_definition).alerts,
        )
    except ValueError:
        logger.exception("Stored alert rules cannot be read; failures will only open tasks")
        own, defaults = JobAlerts(), ()
    rules: dict[str, list[AlertRule]] = {}
    for layer in ([BUILT_IN], defaults, own.alerts):
        for event in {event for rule in layer for event in rule.events}:
            rules[event] = [rule for rule in layer if event in rule.events]
    return Policy(rules, own.pause_after_failures)


def with_a_task(rules: list[AlertRule]) -> list[AlertRule]:
    """For a trouble that only a person can mend."""
    return rules if any(rule.task is not None for rule in rules) else [*rules, BUILT_IN]


def read_profiles(subjects: Collection[Subject]) -> dict[Subject, Profile]:
    def read(rows: Any, ids: set[int | None], *fields: str) -> dict[int | None, list[str]]:
        found = rows.filter(pk__in=sql.each([pk for pk in ids if pk])).values_list("pk", *fields)
        return {pk: values for pk, *values in found}

    jobless = [each for each in subjects if not each.job_id]
    projects = read(Project.with_deleted, {s.project_id for s in subjects}, "name", "definition")
    jobs = read(Job.with_deleted, {s.job_id for s in subjects}, "name", "alerts")
    operations = read(Operation.with_deleted, {s.operation_id for s in jobless}, "name")
    environments = read(Environment.with_deleted, {s.environment_id for s in jobless}, "name")
    profiles = {}
    for subject in subjects:
        project, definition = projects[subject.project_id]
        if subject.job_id:
            name, alerts = jobs[subject.job_id]
        else:
            [operation], [place] = (
                operations[subject.operation_id],
                environments[subject.environment_id],
            )
            name, alerts = f"{operation} in {place}", "{}"
        profiles[subject] = Profile(f"{project}/{name}", policy_of(definition, alerts))
    return profiles
