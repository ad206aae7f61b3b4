"""Reports on their way to the engine."""

import logging
from collections.abc import Iterable

from agents.folder import Folder
from scheduling.messages import LOG_HEAD, LOG_TAIL, Report

logger = logging.getLogger("rota.agent")


class Outbox:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._reports: dict[int, Report] = {}
        self._cannot_keep = False

    @property
    def reports(self) -> list[Report]:
        return list(self._reports.values())

    def add(self, reports: Iterable[Report]) -> None:
        """A report replaces an earlier one of its attempt, and takes over its output."""
        for report in reports:
            earlier = self._reports.get(report.attempt_id)
            if earlier and (chunks := earlier.chunks + report.chunks):
                tail = chunks[-1].position - LOG_TAIL
                report.chunks = [c for c in chunks if not LOG_HEAD <= c.position < tail]
            self._reports[report.attempt_id] = report

    def delivered(self, reports: Iterable[Report]) -> None:
        self._cannot_keep = False
        for report in reports:
            if self._reports[report.attempt_id] is report:  # a later one may have come meanwhile
                del self._reports[report.attempt_id]
                self._folder.forget(report.attempt_id)

    def keep_results(self) -> None:
        try:
            for report in self._reports.values():
                if report.finished_at:
                    self._folder.keep(report)
        except OSError as error:
            if not self._cannot_keep:
                logger.error("Results are kept in memory alone: %s", error)
            self._cannot_keep = True
