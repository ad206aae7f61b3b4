"""Sets aside a job whose stored schedule cannot be read, so that it holds up no other."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from scheduling.engine import sql
from scheduling.models import Job

UNCHANGED = "target.version = source.version - 1"

logger = logging.getLogger("rota.scheduler")


class Unreadable:
    def __init__(self) -> None:
        self._jobs: dict[int, dict[str, Any]] = {}

    @contextmanager
    def catching(self, job_id: int, version: int) -> Iterator[None]:
        """For a block that makes no query."""
        try:
            yield
        except Exception as error:
            logger.exception("Job %s is set aside: its stored schedule cannot be read", job_id)
            problem = f"Its stored schedule cannot be read ({type(error).__name__}). Save it again."
            self._jobs[job_id] = {"id": job_id, "version": version + 1, "problem": problem}

    def set_aside(self) -> None:
        """Call it under the lock."""
        sql.update(Job, list(self._jobs.values()), where=UNCHANGED)
