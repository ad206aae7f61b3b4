"""Tells of undeployed changes, away from the pages that show them."""

from django.db.models import Exists, F

from scheduling.models import Deployment, Job, Project
from scheduling.releases.proposals import environments_used_by, undeployed
from scheduling.releases.setups import Setup


def runs_latest_revision() -> Exists:
    """An annotation for jobs."""
    return Exists(Deployment.of_job().filter(revision__number=F("operation__revision_number")))


def has_undeployed_changes(job: Job) -> bool:
    """Needs `plan`, `schedule`, `environment`, and `runs_latest_revision` under that name."""
    if job.plan is None or job.environment.deploys_on_save:
        return False
    is_latest = vars(job)["runs_latest_revision"]
    return not is_latest or Setup.of_plan(job.plan) != Setup.saved(job, job.schedule)


def reminders(project: Project) -> list[str]:
    """A sentence for each environment that the project uses, and where changes wait."""
    by_hand = environments_used_by(project).filter(deploys_on_save=False)
    return [
        f"Undeployed changes to {proposal.describe()} wait in {proposal.environment}."
        for proposal in (undeployed(project, environment) for environment in by_hand)
        if proposal.changes
    ]
