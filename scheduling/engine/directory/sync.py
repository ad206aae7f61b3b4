import json
import logging
from collections.abc import Sequence
from datetime import datetime

from django.db import DataError, IntegrityError

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.directory.people import People
from scheduling.engine.directory.summary import Refused, Summary
from scheduling.engine.directory.teams import Teams
from scheduling.engine.patience import allow_slow_work
from scheduling.listings import Listing, Synced
from scheduling.models import Attempt, AuditEntry, Directory, Run
from scheduling.shapes import stored
from scheduling.specs import RunRequest
from scheduling.specs.steps.directory_sync import ADMINISTRATORS_ONLY, DirectorySyncStep

logger = logging.getLogger("rota.agent")


def apply_listings(agent_id: int, listings: Sequence[Listing], now: datetime) -> list[Synced]:
    """Each whole or not at all. A fault in one must not cut its agent off."""
    replies = []
    for listing in listings:
        replies.append(reply := Synced(listing.attempt_id, listing.step))
        try:
            reply.summary = _apply(listing, *_step_behind(agent_id, listing), now)
        except Refused as error:
            reply.failure = f"{error} Nothing was changed."
        except (DataError, IntegrityError, ValueError):
            logger.exception("A directory could not be synced")
            reply.failure = "The database refused what was read. Nothing was changed."
    return replies


def _step_behind(agent_id: int, listing: Listing) -> tuple[DirectorySyncStep, Run]:
    """From the revision, so that an agent cannot choose the server that gets passwords."""
    live = Attempt.objects.filter(pk=listing.attempt_id, agent=agent_id, finished_at=None)
    if (attempt := live.select_related("run__revision").first()) is None:
        raise Refused("The run has ended.")
    run = attempt.run
    if not run.revision.by_administrator:
        raise Refused(ADMINISTRATORS_ONLY)
    steps = run.revision.spec.steps_with(stored(RunRequest, run.request).profile)
    if not isinstance(step := dict(enumerate(steps)).get(listing.step), DirectorySyncStep):
        raise Refused("That step does not sync a directory.")
    return step, run


def _apply(listing: Listing, step: DirectorySyncStep, run: Run, now: datetime) -> str:
    place, summary = f"{listing.attempt_id}.{listing.step}", Summary()
    with sql.engine_lock():
        allow_slow_work()
        known = Directory.objects.filter(name=step.directory).first()
        directory = known or Directory(name=step.directory)
        if directory.last_step == place:
            return directory.last_summary
        people = People(directory, summary, now)
        people.follow(listing.people, step.most_leavers)
        teams = Teams(directory, summary, people.identities)
        teams.follow(listing, step.most_leavers)
        disabled = sum(person.disabled for person in listing.people)
        text = (
            f"People found: {len(listing.people):,} ({disabled:,} disabled). "
            f"Groups found: {len(listing.teams):,}.\n{summary}"
        )
        if step.dry_run:
            return f"Dry run: none of this has been done.\n{text}"
        directory.url, directory.authority = step.url, step.authority
        directory.last_step, directory.last_summary = place, text
        directory.save()
        people.save()
        teams.save()
        _audit(summary, run, now)
    return text


def _audit(summary: Summary, run: Run, now: datetime) -> None:
    entries = [
        {
            "at": now,
            "actor": f"Run {run.pk}",
            "via": "directory sync",
            "action": action,
            "target_model": row._meta.model_name,
            "target_kind": row._meta.model_name,
            "target_id": row.pk,
            "target_name": str(row),
            "before": json.dumps(before) if before else "",
            "after": json.dumps(after),
        }
        for row, action, before, after in summary.events
    ]
    if sql.insert(AuditEntry, entries):
        announce(Topic.DEFINITIONS, Topic.SESSIONS)
