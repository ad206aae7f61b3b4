from datetime import datetime
from itertools import islice
from typing import Annotated, Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query

from console.api import shapes
from console.api.definitions import add_basics, shown
from console.api.gate import Noun
from console.pages.requests import actor
from console.tables.jobs import JobFilters
from scheduling import clock
from scheduling.actions import Actor, jobs, single_times
from scheduling.actions.new_job import new_job
from scheduling.files.crontab.importing import import_crontab
from scheduling.files.crontab.reader import read_crontab
from scheduling.models import Job
from scheduling.recurrence.fields import Instant
from scheduling.shapes import Description, Spec
from scheduling.specs import JobSpec
from scheduling.specs.crontab import PastedCrontab
from scheduling.specs.new_job import NewJobSpec

endpoint = Noun("Jobs")


class Move(Spec):
    at: Instant
    to: Instant | None = Field(None, description="Without it, the time is skipped.")
    reason: Description = ""


def _delete(job: Job, *, by: Actor) -> None:
    jobs.delete_jobs([job.pk], by=by)


add_basics(
    endpoint, Job, JobSpec, JobFilters, save=jobs.save_job, delete=_delete, creating="job-add"
)


def job_at(pk: int) -> Job:
    return get_object_or_404(Job.objects, pk=pk)


@endpoint("POST /jobs 201", "job-new", shapes.Job)
def create_job_from_command(request: HttpRequest, spec: NewJobSpec) -> Any:
    """Also creates the operation and the schedule behind it."""
    return shown(new_job(spec, by=actor(request)))


@endpoint("POST /jobs/crontab", "job-import", dict[str, Any])
def import_from_crontab(request: HttpRequest, pasted: PastedCrontab, dry_run: bool = False) -> Any:
    """Creates paused jobs. The answer is that of `rota import-crontab --json`."""
    crontab = read_crontab(pasted.text, system=pasted.system)
    return import_crontab(crontab, pasted, by=actor(request), dry_run=dry_run).plain()


@endpoint("GET /jobs/{pk}/times", "job-times", list[datetime])
def list_job_times(
    request: HttpRequest, pk: int, count: Annotated[int, Query(ge=1, le=1_000)] = 20
) -> Any:
    """Its coming planned times, whether or not a pause covers them."""
    job = job_at(pk)
    return (
        list(islice(job.timing.times(clock.now()), count)) if job.plan and not job.problem else []
    )


@endpoint("POST /jobs/{pk}/times 201", "job-move job-skip", shapes.PauseRecord)
def move_or_skip_time(request: HttpRequest, pk: int, move: Move) -> Any:
    """Deleting the pause that this makes undoes it."""
    by = actor(request)
    return single_times.move_time(job_at(pk), move.at, move.to, by=by, reason=move.reason)
