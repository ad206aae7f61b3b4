"""A release may pair revisions and plans that were never saved together, so it is checked anew."""

from collections import defaultdict
from datetime import datetime

from scheduling.actions.spacing import RULE_KEY, require_spaced
from scheduling.engine import sql
from scheduling.recurrence import Timing
from scheduling.releases.proposals import Proposal


def require_spaced_in_force(proposal: Proposal, now: datetime) -> None:
    """Call it once the proposal is in force."""
    project, environment = proposal.project, proposal.environment
    operations = sql.each([each.operation.pk for each in proposal.changes])
    pins = environment.deployments.filter(operation__in=operations)
    if not project.spec.spacing:
        pins = pins.filter(revision__definition__contains=RULE_KEY)
    specs = {pin.operation_id: pin.revision.spec for pin in pins.select_related("revision")}
    jobs = environment.jobs.filter(operation__in=sql.each(specs), plan__isnull=False, problem="")
    timings: dict[int, dict[str, Timing]] = defaultdict(dict)
    for job in jobs.select_related("plan").order_by("pk"):
        timings[job.operation_id][job.name] = job.timing
    require_spaced(
        ((project, specs[pk], environment.name, own) for pk, own in timings.items()), now
    )
