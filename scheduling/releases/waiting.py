"""Which of the jobs on a page have changes that wait."""

from django.db.models import Exists, F, OuterRef

from scheduling.models import Deployment, Job
from scheduling.releases.setups import Setup


def runs_latest_revision() -> Exists:
    """An annotation for jobs."""
    return Exists(
        Deployment.objects.filter(
            operation=OuterRef("operation"),
            environment=OuterRef("environment"),
            revision__number=F("operation__revision_number"),
        )
    )


def has_undeployed_changes(job: Job) -> bool:
    """Needs `plan`, `schedule`, `environment`, and `runs_latest_revision` under that name."""
    if job.plan is None or job.environment.deploys_on_save:
        return False
    is_latest = vars(job)["runs_latest_revision"]
    return not is_latest or Setup.of_plan(job.plan) != Setup.saved(job, job.schedule)
