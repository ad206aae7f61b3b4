from scheduling.actions.actor import Actor
from scheduling.actions.change import about, changing, free_names
from scheduling.actions.jobs import put_jobs
from scheduling.actions.operations import put_operations
from scheduling.actions.projects import project_to_edit, put_project
from scheduling.actions.schedules import put_schedules
from scheduling.models import Job, Operation, Project, Role, Schedule
from scheduling.specs import JobSpec, NewJobSpec, ProjectSpec


def new_job(spec: NewJobSpec, *, by: Actor) -> Job:
    """Creates a job with an operation and a schedule named after it, and its project if need be."""
    home = project_to_edit(spec.project, by)
    with changing(by, role=Role.EDITOR, within=home) as change:
        project = Project.objects.filter(name=spec.project).first()
        project = project or put_project(change, Project(), ProjectSpec(name=spec.project))
        [operation] = free_names(project.operations.all(), [spec.name])
        [schedule] = free_names(project.schedules.all(), [spec.name])
        put_operations(change, [(Operation(project=project), spec.operation(operation))])
        with about(Schedule, schedule):
            put_schedules(change, project, [(Schedule(project=project), spec.schedule(schedule))])
        job = Job(project=project)
        with about(Job, spec.name):
            wish = JobSpec(
                name=spec.name,
                operation=operation,
                schedule=schedule,
                starting_deadline=spec.starting_deadline,
            )
            put_jobs(change, project, [(job, wish)])
    return Job.objects.get(pk=job.pk)
