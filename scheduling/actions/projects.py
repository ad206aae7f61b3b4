from scheduling.actions.actor import Actor, Denied
from scheduling.actions.alert_targets import AlertTargets
from scheduling.actions.change import Change, Edit, changing
from scheduling.actions.operations import remove_operations, retention_columns
from scheduling.actions.values import remove_values, stored_values
from scheduling.models import Project, Role
from scheduling.specs import ProjectSpec


def save_project(spec: ProjectSpec, *, by: Actor, project: Project | None = None) -> Project:
    """Creates a project, or changes `project`."""
    with changing(by, role=Role.EDITOR, within=project) as change:
        return put_project(change, change.current(project) if project else Project(), spec)


def delete_project(project: Project, *, by: Actor) -> None:
    """Deletes all that is in it and cancels its waiting runs. Its history stays."""
    with changing(by, role=Role.OWNER, within=project) as change:
        change.actor.require(Role.EDITOR, project)
        project = change.current(project)
        remove_operations(change, project.operations.all())
        change.remove(list(project.schedules.all()))
        change.remove(list(project.calendars.all()))
        remove_values(change, project, list(stored_values(project).values()))
        change.remove([project])


def project_to_edit(name: str, by: Actor) -> Project | None:
    """None if it is to be created. One that they may not see gets the same answer as no project."""
    project = by.projects().filter(name=name).first()
    if project is None and not by.is_administrator:
        raise Denied(f"You have no project “{name}”, and only an administrator may create one.")
    return project


def put_project(change: Change, project: Project, spec: ProjectSpec) -> Project:
    if spec.name != project.name:  # a refusal for a name in use would reveal another project
        change.actor.require_administrator()
    columns = {"queue": spec.queue, **retention_columns(spec.retention)}
    AlertTargets(project).require(spec.alerts)
    changed = change.store([Edit(project, spec, columns)])
    change.touched.projects.update(row.pk for row in changed)
    return project
