"""Fills an empty installation. Runs inside it."""

from django.db import connection, transaction

from benchmarks.wide import definitions, history
from scheduling import clock
from scheduling.actions import Actor, members, toggles
from scheduling.files.apply import apply
from scheduling.files.project_file import ProjectFile
from scheduling.models import (
    Agent,
    AgentGroup,
    Attempt,
    Job,
    Plan,
    Project,
    Role,
    Run,
    Task,
    Trouble,
    User,
)

LONG_LOG = 10 * 2**20


def main(projects, jobs_in_each):
    by, now = Actor.command_line(), clock.now()
    for n in range(projects):
        apply(ProjectFile.parse(definitions.project(f"team-{n}", jobs_in_each)), by=by)
    home = Project.objects.get(name="team-0")
    User.objects.create_superuser("administrator")
    members.set_role(home, User.objects.create_user("viewer"), Role.VIEWER, by=by)
    for job in Job.objects.order_by("pk")[40::50]:
        toggles.switch_off(job, by=by)
    with transaction.atomic():
        group = AgentGroup.objects.get()
        agent = Agent.objects.create(name="past", group=group, capacity=64)
        history.fill(agent, now)
        Plan.objects.update(since=now - history.APART * history.RUNS_PER_JOB)
        _note_failures(Run.objects.filter(state="failed", due_at__gte=now - history.APART))
        oldest = home.runs.earliest("pk")
        history.lengthen_log(Attempt.objects.get(run=oldest), LONG_LOG)
    if connection.vendor == "postgresql":  # as its autovacuum would have by now
        connection.cursor().execute("VACUUM ANALYZE")


def _note_failures(runs):
    for run in runs:
        subject = f"job {run.job_id}"
        facts = {"project": run.project, "job": run.job, "run_id": run.pk, "last_at": run.due_at}
        Trouble.objects.create(subject=subject, kind="failing", operation=run.operation, **facts)
        title = f"{run.job} failed"
        Task.objects.create(key=subject, title=title, opened_at=run.due_at, **facts)
