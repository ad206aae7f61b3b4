"""Mails what a run printed to those whom its job names, as cron does."""

import logging
from collections.abc import Sequence
from datetime import datetime

from django.db.models import Exists, OuterRef

from scheduling.engine import sql
from scheduling.engine.alerts.outbox import post
from scheduling.engine.endings import Ending
from scheduling.models import LogChunk, Message, Run
from scheduling.shapes import stored
from scheduling.specs.alerts import JobAlerts

logger = logging.getLogger("rota.alerts")


def mail_output(endings: Sequence[Ending], now: datetime) -> None:
    ran = {each.id: each for each in endings if each.job_id and each.started_at}
    wanted = Run.objects.filter(
        Exists(LogChunk.objects.filter(attempt__run=OuterRef("pk"))),
        pk__in=sql.each(ran),
        job__alerts__contains='"mail_output_to"',
    )
    messages = []
    for pk, project, job, alerts in wanted.order_by("pk").values_list(
        "pk", "project__name", "job__name", "job__alerts"
    ):
        try:
            recipients = stored(JobAlerts, alerts).mail_output_to
        except ValueError:  # one bad row must not hold up the rest
            logger.exception("The alerts of the job “%s” cannot be read", job)
            continue
        message = {
            "tone": Message.Tone.INFO,
            "title": f"Output of {project}/{job}",
            "reason": ran[pk].reason or "It succeeded.",
            "path": f"/runs/{pk}/",
            "run_id": pk,
            "is_output": True,
        }
        messages += [message | {"address": f"email:{each}"} for each in dict.fromkeys(recipients)]
    post(messages, now)
