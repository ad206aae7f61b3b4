"""A release may pair revisions and plans that were never saved together, so it is checked anew."""

from collections import defaultdict
from datetime import datetime

from scheduling.engine import sql
from scheduling.recurrence import Timing, first_breach
from scheduling.releases.proposals import Proposal
from scheduling.shapes import Invalid


def require_fit_to_run(proposal: Proposal, now: datetime) -> None:
    """Call it once the proposal is in force."""
    project, environment = proposal.project, proposal.environment
    operations = sql.each([each.operation.pk for each in proposal.changes])
    jobs = environment.jobs.filter(operation__in=operations, plan__isnull=False, problem="")
    timings: dict[int, dict[str, Timing]] = defaultdict(dict)
    for job in jobs.select_related("plan").order_by("pk"):
        timings[job.operation_id][job.name] = job.timing
    pins = environment.deployments.filter(operation__in=sql.each(timings))
    sound = set()
    for pin in pins.select_related("revision"):
        spec, group = pin.revision.spec, timings[pin.operation_id]
        rule = spec.spacing or project.spec.spacing
        case = rule, *map(id, group.values())
        if rule and case not in sound and (breach := first_breach(rule, group, now)):
            message = f"This would break the spacing of “{spec.name}” in {environment}."
            raise Invalid.at(message=f"{message} {breach.sentence}")
        sound.add(case)
