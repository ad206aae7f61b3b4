"""Creates a paused job for each line of a crontab that the project does not have yet."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from scheduling.actions import Actor
from scheduling.actions.change import Change, changing
from scheduling.actions.jobs import put_jobs
from scheduling.actions.operations import put_operations
from scheduling.actions.placing import Grants
from scheduling.actions.projects import project_to_edit, put_project
from scheduling.actions.schedules import put_schedules
from scheduling.actions.toggles import pause
from scheduling.engine.places import Place
from scheduling.files.crontab.advice import warnings
from scheduling.files.crontab.definitions import Definitions, define, name_for
from scheduling.files.crontab.reader import Crontab, Entry, Remark
from scheduling.models import (
    Agent,
    Environment,
    Job,
    Operation,
    Organisation,
    Project,
    Role,
    Schedule,
)
from scheduling.shapes import Invalid
from scheduling.specs import ProjectSpec
from scheduling.specs.crontab import CrontabSource
from scheduling.specs.job import DEFAULT_ENVIRONMENT
from scheduling.specs.named import free_name

PAUSE_REASON = "Imported from cron. Take its line out of the crontab before switching it on."


class Taken(NamedTuple):
    entry: Entry
    name: str
    is_new: bool
    user: str | None
    timezone: str


@dataclass
class Import:
    project: Project
    # Such as "the agent db-1".
    place: str
    problems: list[Remark]
    jobs: list[Taken] = field(default_factory=list)
    # Each with the lines that it is about.
    warnings: dict[str, list[int]] = field(default_factory=dict)

    @property
    def created(self) -> int:
        return sum(job.is_new for job in self.jobs)

    def plain(self) -> dict[str, Any]:
        jobs = [job.entry._asdict() for job in self.jobs]
        return {
            "jobs": [{key: job[key] for key in job if key != "description"} for job in jobs],
            "problems": [problem._asdict() for problem in self.problems],
            "created": [job.name for job in self.jobs if job.is_new],
        }


def import_crontab(
    crontab: Crontab, source: CrontabSource, *, by: Actor, dry_run: bool = False
) -> Import:
    """Of two imports of one file at once, the second finds its names taken and is refused."""
    project = project_to_edit(source.project, by) or Project(name=source.project)
    by.require(Role.EDITOR, project)
    outcome, new = _prepare(project, crontab, source)
    if new and not dry_run:
        with changing(by, role=Role.EDITOR, within=project) as change:
            if project.pk:
                outcome.project = change.current(project)
            else:
                outcome.project = put_project(change, Project(), ProjectSpec(name=project.name))
            _create(change, outcome.project, new)
    return outcome


def _prepare(
    project: Project, crontab: Crontab, source: CrontabSource
) -> tuple[Import, dict[str, Definitions]]:
    """With the definitions of the new lines, by their marks."""
    grants = Grants()
    if faults := list(grants.faults(source.placement, project.pk)):
        raise Invalid(*faults)
    usual = Environment.objects.get(name=DEFAULT_ENVIRONMENT).agent_group_id
    place = grants.follow(source.placement, Place(usual))
    if refusal := grants.refusal(place.agent_group_id, project.pk):
        raise Invalid.at(message=refusal)
    agents = list(Agent.objects.in_service().filter(group=place.agent_group_id).order_by("name"))
    where = f"the agent group “{grants.groups[place.agent_group_id]}”"
    if place.pinned_agent_id:
        agents, where = [grants.agents[place.pinned_agent_id]], f"the agent “{source.agent}”"
        source = CrontabSource.take(source, timezone=source.timezone or agents[0].timezone or None)
    zone, override = source.timezone or grants.zone(place), Organisation.get().timezone

    outcome, new = Import(project, where, [*crontab.problems]), {}
    known = dict(
        Job.objects.filter(project=project.pk)
        .exclude(cron_line="")
        .values_list("cron_line", "name")
    )
    names = _names_in(project)
    for entry, mark in zip(crontab.entries, _marks(crontab, source, place), strict=True):
        name = known.get(mark) or free_name(_wished_name(entry, source), names)
        try:
            if mark not in known:
                new[mark] = define(entry, name, source, zone)
        except Invalid as error:
            outcome.problems.append(Remark(entry.line, error.problems[0].message))
            continue
        names.add(name)
        own_zone = entry.timezone or zone
        user = entry.user or source.user
        outcome.jobs.append(Taken(entry, name, mark in new, user, override or own_zone))
        texts = list(warnings(entry, source, agents))
        if override and override != own_zone:
            texts.append(f"The organisation's override reads times in {override}, not {own_zone}.")
        for text in texts:
            outcome.warnings.setdefault(text, []).append(entry.line)
    outcome.problems.sort()
    return outcome, new


def _marks(crontab: Crontab, source: CrontabSource, place: Place) -> list[str]:
    """What a line is known by from one import to the next. Cron runs a repeated line twice."""
    seen: Counter[str] = Counter()
    marks = []
    for entry in crontab.entries:
        variables = sorted(item for item in entry.env.items() if item[0] != "MAILTO")
        when = entry.expression.lower(), entry.timezone
        what = entry.user or source.user, entry.command, entry.stdin, variables
        digest = hashlib.sha256(json.dumps([place, when, what]).encode()).hexdigest()[:32]
        seen[digest] += 1
        marks.append(f"{digest}-{seen[digest]}")
    return marks


def _names_in(project: Project) -> set[str]:
    kinds = (kind.objects.filter(project=project.pk) for kind in (Job, Operation, Schedule))
    return {name for rows in kinds for name in rows.values_list("name", flat=True)}


def _wished_name(entry: Entry, source: CrontabSource) -> str:
    machine = source.agent or source.agent_group
    return name_for(entry) + (f" on {machine}" if machine else "")


def _create(change: Change, project: Project, new: dict[str, Definitions]) -> None:
    put_operations(change, [(Operation(project=project), each.operation) for each in new.values()])
    schedules = [(Schedule(project=project), each.schedule) for each in new.values()]
    put_schedules(change, project, schedules)
    jobs = [(Job(project=project, cron_line=mark), each.job) for mark, each in new.items()]
    put_jobs(change, project, jobs)
    pause(change, [job for job, _ in jobs], PAUSE_REASON)
