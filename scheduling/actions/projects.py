from scheduling.actions.actor import Actor
from scheduling.actions.alert_targets import AlertTargets
from scheduling.actions.change import Change, Edit, changing
from scheduling.actions.operations import remove_operations, retention_columns
from scheduling.actions.values import remove_values, stored_values
from scheduling.models import Project
from scheduling.specs import ProjectSpec


def save_project(spec: ProjectSpec, *, by: Actor, project: Project | None = None) -> Project:
    """Creates a project, or changes `project`."""
    with changing(by) as change:
        return put_project(change, change.current(project) if project else Project(), spec)


def delete_project(project: Project, *, by: Actor) -> None:
    """Deletes all that is in it and cancels its waiting runs. Its history stays."""
    with changing(by) as change:
        project = change.current(project)
        remove_operations(change, project.operations.all())
        change.remove(list(project.schedules.all()))
        change.remove(list(project.calendars.all()))
        remove_values(change, project, list(stored_values(project).values()))
        change.remove([project])


def put_project(change: Change, project: Project, spec: ProjectSpec) -> Project:
    columns = {"queue": spec.queue, **retention_columns(spec.retention)}
    AlertTargets(project).require(spec.alerts)
    changed = change.store([Edit(project, spec, columns)])
    change.touched.projects.update(row.pk for row in changed)
    return project
