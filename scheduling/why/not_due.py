"""Why a period held no due time."""

from dataclasses import replace
from datetime import datetime

from scheduling.engine.missed import TICK
from scheduling.models import Job, Plan
from scheduling.shapes import stored
from scheduling.specs import RunRequest
from scheduling.why.days import closed_day, outside_dates
from scheduling.why.findings import Finding, written


def not_in_force(job: Job, at: datetime, zone: str) -> Finding:
    plans = job.plans.order_by("pk")
    earlier, later = plans.filter(since__lt=at).last(), plans.filter(since__gte=at).first()
    if earlier and earlier.until:
        back = f", and deployed again at {written(later.since, zone)}" if later else ""
        text = f"The job was taken out of service at {written(earlier.until, zone)}{back}."
        return Finding("undeployed", "problem", "Not deployed then", text)
    if later is None:
        text = f"The job has never been deployed in {job.environment}."
        return Finding("not_deployed", "problem", "Not deployed", text, "Deploy it.")
    deed = "created" if job.environment.deploys_on_save else "deployed"
    text = f"The job came into force at {written(later.since, zone)}, and has no earlier times."
    return Finding("not_yet", "note", f"Not yet {deed}", text, "A backfill runs it for past days.")


def not_due(plan: Plan, first: datetime, last: datetime) -> Finding:
    timing = plan.timing
    if finding := outside_dates(timing, first, last):
        return replace(finding, fix="")
    chain = stored(RunRequest, plan.request).after
    rules = [timing.describe()] if timing.triggers else []
    rules += [chain.describe()] if chain else []
    text = f"It was set to run: {'. '.join(rules)} ({timing.timezone})."
    if chain or not timing.foreseeable:
        text += " No such event is on record for then."
    finding = closed_day(timing, timing.local_date(first))
    finding = finding or Finding("not_due", "note", "Not a due time", text)
    sentences, nearest = [finding.text], []
    if previous := timing.latest_until(plan.since, first - TICK):
        sentences.append(f"The time before: {written(previous, timing.timezone)}.")
        sentences += next(timing.occurrences(previous - TICK)).notes
        nearest.append(previous)
    if following := next(timing.occurrences(last), None):
        sentences += [
            f"The time after: {written(following.at, timing.timezone)}.",
            *following.notes,
        ]
        nearest.append(following.at)
    at = min(nearest, key=lambda time: abs(time - first), default=None)
    return replace(finding, text=" ".join(sentences), see_at=at)
