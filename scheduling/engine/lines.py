"""The rule of a queue: so many at a time, and none passes one that is held up."""

from collections.abc import Sequence

from scheduling.engine import sql
from scheduling.engine.live_runs import LiveRun
from scheduling.models import Queue, Run

IN_QUEUE = "queue"


class Line:
    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._admitted: list[int] = []
        self._last_held: int | None = None
        self._projects: dict[int, int] = {}

    def enter(self, run_id: int, project_id: int) -> None:
        self._admitted.append(run_id)
        self._projects[run_id] = project_id

    def hold(self, run_id: int, project_id: int) -> None:
        self._last_held = run_id
        self._projects[run_id] = project_id

    def obstacle(self, project_id: int) -> str:
        """It names the run just ahead, so that a long line is not reworded at every step."""
        ahead = self._last_held
        if ahead is None and len(self._admitted) >= self._queue.width:
            ahead = min(self._admitted)
        if ahead is None:
            return ""
        # Whoever reads the reason may not see the other project.
        behind = f", behind run {ahead}" if self._projects[ahead] == project_id else ""
        return f"Waiting in the queue “{self._queue}”{behind}."


def lines_of(runs: Sequence[LiveRun]) -> dict[int | None, Line]:
    """The queues that these are in, by id, with the runs that hold a place there."""
    ids = sql.each({run.queue_id for run in runs if run.queue_id})
    lines: dict[int | None, Line] = {q.pk: Line(q) for q in Queue.objects.filter(pk__in=ids)}
    holders = Run.objects.filter(queue__in=ids, finished_at=None, admitted=True)
    for queue_id, run_id, project_id in holders.values_list("queue", "pk", "project"):
        lines[queue_id].enter(run_id, project_id)
    return lines
