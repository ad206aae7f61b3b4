"""The strip of a job's latest outcomes."""

from collections import Counter
from collections.abc import Collection
from functools import cache

from django.db import connection
from django.db.models import TextField
from django.db.models.expressions import RawSQL
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from console.templatetags.components import state_tone
from scheduling.models import Job, RunState

LENGTH = 20


def strips(job_ids: Collection[int]) -> dict[int, str]:
    """By job, oldest first: one query, which reads 20 index entries a job."""
    joined = "group_concat" if connection.vendor == "sqlite" else "string_agg"
    latest = f"""
        SELECT {joined}(id || ':' || state, ' ')
        FROM (SELECT id, state FROM scheduling_run WHERE job_id = scheduling_job.id
              ORDER BY id DESC LIMIT {LENGTH}) AS latest"""
    found = Job.objects.filter(pk__in=job_ids).values_list("pk", RawSQL(latest, [], TextField()))
    return {pk: _strip(text) for pk, text in found if text}


def _strip(text: str) -> str:
    runs = sorted((int(pk), state) for pk, state in (each.split(":") for each in text.split()))
    states = [state for _, state in runs]
    counts = ", ".join(f"{n} {_label(state)}" for state, n in Counter(states).most_common())
    return format_html(
        '<span class="strip" role="img" aria-label="{0}" title="{0}">{1}</span>',
        f"Latest runs: {counts}",
        mark_safe("".join(map(_mark, states))),
    )


@cache
def _label(state: str) -> str:
    return RunState(state).label.lower()


@cache
def _mark(state: str) -> SafeString:
    return format_html('<i class="tone-{}"></i>', state_tone(state))
