"""The marks from which incremental loads go on."""

from collections.abc import Collection
from datetime import datetime

from scheduling.engine import sql
from scheduling.models import Mark, Run

# The ids of an operation and an environment.
Load = tuple[int, int]


def read_marks(operation_ids: Collection[int]) -> dict[Load, datetime]:
    marks = Mark.objects.filter(operation__in=sql.each(operation_ids))
    return {(mark.operation_id, mark.environment_id): mark.at for mark in marks}


def advance_marks(run_ids: Collection[int]) -> None:
    """For runs that have just succeeded. Call it in their transaction."""
    if not run_ids:
        return
    runs = list(Run.objects.filter(pk__in=sql.each(run_ids)).order_by("due_at"))
    firsts = [
        {"operation_id": run.operation_id, "environment_id": run.environment_id, **_moved_by(run)}
        for run in runs
        if run.settled.type == "historical"
    ]
    sql.insert(Mark, firsts, or_ignore=True)
    locked = Mark.objects.select_for_update().order_by("pk")
    marks = {
        (mark.operation_id, mark.environment_id): mark
        for mark in locked.filter(operation__in=sql.each({run.operation_id for run in runs}))
    }
    for run in runs:
        mark, window = marks.get((run.operation_id, run.environment_id)), run.settled.window
        # A window that starts after the mark, as when that was set back meanwhile, leaves a gap.
        if mark and window and window.start <= mark.at < run.due_at:
            vars(mark).update(_moved_by(run))
    sql.save(list(marks.values()), ["at", "set_by"])


def _moved_by(run: Run) -> dict[str, object]:
    return {"at": run.due_at, "set_by": f"run {run.pk}"}
