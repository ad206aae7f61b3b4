"""Switches off the jobs that have failed too often in a row."""

import json
from collections.abc import Mapping
from datetime import datetime

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.admit import withdraw
from scheduling.engine.pauses import own_pauses
from scheduling.models import AuditEntry, Job, Pause, Run, Scope
from scheduling.models.runs import AUTOMATIC

BY = "Rota"


def switch_off_failing(reasons: Mapping[int, str], now: datetime) -> None:
    """`reasons` are by job. Call it under the engine's lock."""
    jobs = list(Job.objects.filter(pk__in=sql.each(reasons)))
    already = own_pauses(jobs, now)
    pauses, entries = [], []
    for job in jobs:
        if (Scope.JOB, job.pk) not in already:
            facts = {"starts_at": now, "by": BY, "reason": reasons[job.pk]}
            pauses.append({"scope": Scope.JOB, "target_id": job.pk, **facts})
            entries.append(
                {"at": now, "actor": BY, "via": "scheduler", "action": "switched off"}
                | {"project_id": job.project_id, "after": json.dumps(facts, default=str)}
                | {"target_model": Scope.JOB, "operation_id": job.operation_id}
                | {"target_model": Scope.JOB, "target_kind": Scope.JOB}
                | {"target_id": job.pk, "target_name": job.name}
            )
    if sql.insert(Pause, pauses):
        sql.insert(AuditEntry, entries)
        ready = Run.objects.filter(job__in=sql.each(reasons), admitted=True, started_at=None)
        withdraw(ready.filter(origin__in=AUTOMATIC), "paused", "Waiting: it is switched off.")
        announce(Topic.DEFINITIONS, Topic.PLANNING)
