"""Makes up a past inside the database: each job has run every six hours, and seldom failed."""

from contextlib import contextmanager
from datetime import timedelta

from django.db import connection

from scheduling.messages import LOG_CHUNK, StepResult
from scheduling.models import Attempt, LogChunk, Run
from scheduling.models.attempts import STEP_RESULTS

RUNS_PER_JOB = 100
APART = timedelta(hours=6)
# Jobs take turns in this many groups, so that due times are spread.
GROUPS = 47
LINE = b"Copied 1,000 rows from orders to the warehouse in 0.25 s, and none was refused.\n"


def fill(agent, now):
    _list_ticks(now)
    steps = [StepResult("run", "succeeded", started_at=now, finished_at=now, exit_code=0)]
    failed = "(job.id * 31 + tick.n) %% 53 = 0"
    with _indexing_afterwards(Run):
        _insert(
            Run,
            f"""tick JOIN scheduling_job AS job ON job.id %% {GROUPS} = tick.n %% {GROUPS}
                JOIN scheduling_plan AS plan ON plan.id = job.plan_id
                JOIN scheduling_revision AS revision ON revision.operation_id = job.operation_id
                ORDER BY tick.n, job.id""",
            {"origin": "scheduled", "timezone": "UTC", "noticed": True},
            **{name: f"job.{name}" for name in ("project_id", "operation_id", "environment_id")},
            **{name: f"tick.{name}" for name in ("due_at", "started_at", "finished_at")},
            **{name: f"plan.{name}" for name in ("job_id", "agent_group_id", "request")},
            plan_id="plan.id",
            revision_id="revision.id",
            state=f"CASE WHEN {failed} THEN 'failed' ELSE 'succeeded' END",
            reason=f"CASE WHEN {failed} THEN 'Step “run” exited with code 1' ELSE '' END",
        )
    _insert(
        Attempt,
        "scheduling_run ORDER BY id",
        {
            "number": 1,
            "agent_id": agent.pk,
            "session": "past",
            "steps_json": STEP_RESULTS.dump_json(steps).decode(),
        },
        run_id="id",
        **{name: name for name in ("state", "started_at", "finished_at")},
    )
    output = {"position": 0, "step": 0, "data": LINE}
    _insert(LogChunk, "scheduling_attempt ORDER BY id", output, attempt_id="id", at="started_at")


def lengthen_log(attempt, size):
    text = LINE * (LOG_CHUNK // len(LINE))
    LogChunk.objects.bulk_create(
        LogChunk(attempt=attempt, position=position, step=0, at=attempt.started_at, data=text)
        for position in range(len(LINE), size - len(text), len(text))
    )


def _list_ticks(now):
    count, kind = RUNS_PER_JOB * GROUPS, Run._meta.get_field("due_at").db_type(connection)
    stored = connection.ops.adapt_datetimefield_value
    ticks = [
        (
            n,
            *(
                stored(now - (count - n) * APART / GROUPS + timedelta(seconds=s))
                for s in (0, 1, 40)
            ),
        )
        for n in range(count)
    ]
    with connection.cursor() as cursor:
        cursor.execute(
            f"""CREATE TEMPORARY TABLE tick
                (n integer PRIMARY KEY, due_at {kind}, started_at {kind}, finished_at {kind})"""
        )
        cursor.executemany("INSERT INTO tick VALUES (%s, %s, %s, %s)", ticks)


def _insert(model, source, constants, **expressions):
    """Other columns get their defaults."""
    fields = model._meta.concrete_fields
    defaults = {field.column: field.get_default() for field in fields if field.has_default()}
    constants = {k: v for k, v in (defaults | constants).items() if k not in expressions}
    columns = ", ".join(f'"{name}"' for name in (*constants, *expressions))
    cells = ", ".join([*["%s"] * len(constants), *expressions.values()])
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {model._meta.db_table} ({columns}) SELECT {cells} FROM {source}",
            list(constants.values()),
        )


@contextmanager
def _indexing_afterwards(model):
    editor = connection.schema_editor()
    indexes = [*model._meta.indexes, *model._meta.constraints]
    with connection.cursor() as cursor:
        for index in indexes:
            cursor.execute(f'DROP INDEX "{index.name}"')
        yield
        for index in indexes:
            cursor.execute(str(index.create_sql(model, editor)))
