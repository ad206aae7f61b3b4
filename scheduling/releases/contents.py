"""What a project runs in an environment, as the ids of rows that never change."""

import json
from collections import defaultdict
from dataclasses import dataclass, field

from scheduling.models import Environment, Project


@dataclass
class Contents:
    # By operation.
    revisions: dict[int, int] = field(default_factory=dict)
    # By operation and job: a plan is of no use to a job that has changed its operation since.
    plans: dict[tuple[int, int], int] = field(default_factory=dict)

    @classmethod
    def in_force(cls, project: Project, environment: Environment) -> "Contents":
        return cls.by_project(environment, project).get(project.pk, cls())

    @classmethod
    def by_project(
        cls, environment: Environment, only: Project | None = None
    ) -> dict[int, "Contents"]:
        pins = environment.deployments.filter(operation__deleted_at=None)
        jobs = environment.jobs.filter(plan__isnull=False)
        if only:
            pins, jobs = pins.filter(operation__project=only), jobs.filter(project=only)
        found: dict[int, Contents] = defaultdict(cls)
        revisions = pins.values_list("operation__project", "operation", "revision")
        for project, operation, revision in revisions:
            found[project].revisions[operation] = revision
        for project, operation, job, plan in jobs.values_list("project", "operation", "pk", "plan"):
            found[project].plans[operation, job] = plan
        return found

    @classmethod
    def from_json(cls, text: str) -> "Contents":
        revisions, plans = json.loads(text)
        return cls(dict(revisions), {(operation, job): plan for operation, job, plan in plans})

    def to_json(self) -> str:
        plans = [(*key, plan) for key, plan in self.plans.items()]
        return json.dumps([list(self.revisions.items()), plans], separators=(",", ":"))
