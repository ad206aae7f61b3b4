"""Applies a document, and gathers what the command, the upload page and the API say about it."""

from collections import Counter
from dataclasses import dataclass, field

from scheduling.actions import Actor
from scheduling.files.apply import Effect, apply, fingerprint
from scheduling.files.project_file import ProjectFile
from scheduling.files.shifts import Shift


@dataclass
class Report:
    project: str
    effects: list[Effect] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Of a dry run only.
    shifts: list[Shift] = field(default_factory=list)

    @property
    def summary(self) -> str:
        counts = Counter(effect.action for effect in self.effects)
        total = ", ".join(f"{count:,} {action}" for action, count in counts.items())
        return f"{self.project}: {total or 'no changes'}."

    @property
    def code(self) -> str:
        return fingerprint(self.effects)


def carry_out(
    file: ProjectFile,
    *,
    by: Actor,
    prune: bool,
    dry_run: bool,
    seen: str | None = None,
    warns: bool = True,
) -> Report:
    """Warnings are about the whole project, and so take longer as it grows."""
    report = Report(file.project.name)
    report.effects = apply(
        file,
        by=by,
        prune=prune,
        dry_run=dry_run,
        seen=seen,
        warn=report.warnings.append if warns else None,
        foresee=report.shifts.extend if dry_run else None,
    )
    return report
