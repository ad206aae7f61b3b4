"""A job's operation and environment are in force as soon as they are saved: no plan holds them."""

from collections.abc import Sequence
from datetime import datetime

from scheduling.actions.change import Edit, place_of
from scheduling.actions.deployment import undeploy
from scheduling.models import Job
from scheduling.shapes import Invalid


def prepare_moves(edits: Sequence[Edit], now: datetime) -> None:
    """Keeps edits of jobs from changing what runs where deployment is by hand."""
    leaving = []
    for job, spec, columns in edits:
        if job.plan_id is None:
            continue
        for link in ("operation", "environment"):
            if columns[link].pk != vars(job)[f"{link}_id"] and not job.environment.deploys_on_save:
                message = (
                    f"The job is deployed in {job.environment}, so its {link} cannot change."
                    " Add a new job, deploy that, and delete this one."
                )
                raise Invalid.at(*place_of(Job, spec.name), link, message=message)
        destination = columns["environment"]
        if destination.pk != job.environment_id and not destination.deploys_on_save:
            leaving.append(job.pk)
    undeploy(leaving, now)
