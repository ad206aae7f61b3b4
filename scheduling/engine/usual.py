"""How long work usually takes: the median of its latest successes, read by index."""

from collections.abc import Collection
from datetime import timedelta
from statistics import median

from django.db import connection
from django.db.models import Expression, FloatField, Func, TextField
from django.db.models.expressions import RawSQL

from scheduling.engine import sql
from scheduling.models import Job, Operation

_SUCCESSES = 5
# So that work which always fails is not read to the start of its history.
_MOST_READ = 500


def usual_durations(job_ids: Collection[int]) -> dict[int, timedelta]:
    """By job, in one query. A job with no recent success is left out."""
    return _usual(Job, job_ids)


def usual_durations_of_operations(operation_ids: Collection[int]) -> dict[int, timedelta]:
    """Whoever asked for their runs."""
    return _usual(Operation, operation_ids)


def epoch(time: Expression | str) -> Func:
    """A time as seconds since 1970. Django's own arithmetic calls Python for each SQLite row."""
    return Func(time, template=_epoch("%(expressions)s"), output_field=FloatField())


def _epoch(column: str) -> str:
    if connection.vendor == "sqlite":
        return f"round((julianday({column}) - 2440587.5) * 86400, 3)"
    return f"date_part('epoch', {column})"


def _usual(owner: type[Job | Operation], ids: Collection[int]) -> dict[int, timedelta]:
    joined = "group_concat" if connection.vendor == "sqlite" else "string_agg"
    # A restart leaves out the steps that had succeeded.
    lengths = f"""
        SELECT {joined}(CAST({_epoch("finished_at")} - {_epoch("started_at")} AS text), ' ')
        FROM (SELECT * FROM (SELECT state, origin, reason_code, started_at, finished_at
                             FROM scheduling_run WHERE {owner.scope}_id = {owner._meta.db_table}.id
                             ORDER BY id DESC LIMIT {_MOST_READ}) AS recent
              WHERE state = 'succeeded' AND origin <> 'restart' AND reason_code = ''
              LIMIT {_SUCCESSES}) AS successes"""
    rows = owner.with_deleted.filter(pk__in=sql.each(ids))
    return {
        pk: timedelta(seconds=max(0, round(median(map(float, text.split())), 3)))
        for pk, text in rows.values_list("pk", RawSQL(lengths, [], TextField()))
        if text
    }
