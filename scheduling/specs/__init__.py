"""The typed shape of every definition. Pages, files and commands all validate through these."""

from scheduling.specs.job import JobSpec, RunRequest
from scheduling.specs.new_job import NewJobSpec
from scheduling.specs.operation import OperationSpec
from scheduling.specs.project import CalendarSpec, ProjectSpec, Retention
from scheduling.specs.schedule import ScheduleSpec

__all__ = [
    "CalendarSpec",
    "JobSpec",
    "NewJobSpec",
    "OperationSpec",
    "ProjectSpec",
    "Retention",
    "RunRequest",
    "ScheduleSpec",
]
