"""Before the lock is taken, finds what a file would leave alone and prepares the rest."""

from typing import Any

from scheduling.files.project_file import ProjectFile
from scheduling.files.sections import SECTIONS
from scheduling.models import AuditEntry, Job, Project, Scope

_SIFTED = (Scope.CALENDAR, Scope.OPERATION, Scope.SCHEDULE, Scope.JOB)


class Sieve:
    def __init__(self, file: ProjectFile) -> None:
        self._whole = file.wishes
        self._project = project = Project.objects.filter(name=file.project.name).first()
        # Read first, so that an edit during the sifting is noticed.
        self._seen = project and self._latest_edit()
        self._news = {
            each.key: each.prepare(project or Project(), file.wishes) for each in SECTIONS
        }

    def wishes(self, project: Project) -> dict[str, Any]:
        """What is left to apply, by section. Call it under the edit lock."""
        if self._project is None:
            return self._whole if project.pk else self._news
        if project != self._project or self._latest_edit() != self._seen:
            return self._whole
        # Saving a job again, even unchanged, brings it back if it was set aside.
        if Job.objects.filter(project=project).exclude(problem="").exists():
            return self._whole
        return self._news

    def _latest_edit(self) -> int | None:
        edits = AuditEntry.objects.filter(project=self._project, target_kind__in=_SIFTED)
        return edits.order_by("pk").values_list("pk", flat=True).last()
