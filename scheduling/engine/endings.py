"""What a reaction is told of a run that has ended."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple


class Ending(NamedTuple):
    """Columns of `Run`. Model instances would cost more than all the rest of the pass."""

    id: int
    project_id: int
    operation_id: int
    environment_id: int
    job_id: int | None
    parent_id: int | None
    origin: str
    state: str
    reason_code: str
    reason: str
    due_at: datetime
    started_at: datetime | None


Reaction = Callable[[Sequence[Ending], datetime], None]
