"""Definitions and runs for tests, made through the real actions and engine."""

import uuid
from datetime import timedelta

from scheduling import clock
from scheduling.actions import Actor
from scheduling.actions.change import changing
from scheduling.actions.jobs import assign, save_job
from scheduling.actions.operations import put_operations, save_operation
from scheduling.actions.projects import save_project
from scheduling.actions.schedules import save_schedule
from scheduling.engine.admit import admit
from scheduling.engine.cues import rearm
from scheduling.engine.exchange import exchange, greet
from scheduling.engine.openings import open_windows
from scheduling.engine.plan import plan
from scheduling.engine.stranded import thin_stranded
from scheduling.messages import Chunk, Exchange, Hello, Report, StepResult
from scheduling.models import Operation, Process, Project
from scheduling.specs import JobSpec, OperationSpec, ProjectSpec, ScheduleSpec

ADMIN = Actor.command_line()


def make_project(name="warehouse", **fields):
    existing = Project.objects.filter(name=name).first()
    return existing or save_project(ProjectSpec.parse({"name": name, **fields}), by=ADMIN)


def make_operation(name="load", command="echo hello", project=None, **fields):
    steps = [{"name": "run", "kind": "command", "command": command}]
    spec = OperationSpec.parse({"name": name, "steps": steps, **fields})
    return save_operation(project or make_project(), spec, by=ADMIN)


def schedule_spec(name="hourly", cron="0 * * * *", **fields):
    triggers = [{"kind": "cron", "expression": cron}]
    return ScheduleSpec.parse({"name": name, "timezone": "UTC", "triggers": triggers, **fields})


def make_schedule(name="hourly", cron="0 * * * *", project=None, **fields):
    return save_schedule(project or make_project(), schedule_spec(name, cron, **fields), by=ADMIN)


def make_job(name="job", cron="0 * * * *", operation=None, schedule=None, project=None, **fields):
    project = project or (operation.project if operation else make_project())
    operation = operation or make_operation(name, project=project)
    schedule = schedule or make_schedule(name, cron, project=project)
    links = {"operation": operation.name, "schedule": schedule.name}
    return save_job(project, JobSpec.parse({"name": name, **links, **fields}), by=ADMIN)


def make_process(kind, agent_id=None):
    """A process that stays alive however far a test moves the clock."""
    now = clock.now()
    return Process.objects.create(
        token=uuid.uuid4().hex,
        kind=kind,
        agent_id=agent_id,
        host="test",
        pid=1,
        started_at=now,
        seen_at=now + timedelta(days=9_999),
    )


def tick():
    """One turn of the scheduler."""
    now = clock.now()
    rearm(now)
    while plan(now):
        pass
    open_windows(now)
    thin_stranded(now)
    admit(now)


class HandDrivenAgent:
    """Speaks to the engine as an agent does, while the test decides what its steps do."""

    def __init__(self, identity="agent", boot_id="first boot", stored=()):
        hello = Hello(identity, host=identity, capacity=4, boot_id=boot_id)
        self.id = greet(hello, list(stored), clock.now())
        Process.objects.filter(agent_id=self.id).delete()
        self.process = make_process("agent", self.id)
        self.held = {}

    def exchange(self, reports=(), free_slots=0):
        message = Exchange(list(reports), set(self.held), free_slots)
        orders = exchange(self.id, self.process.token, message, clock.now())
        self.held |= {assignment.attempt_id: assignment for assignment in orders.assignments}
        return orders

    def claim(self, count=1_000):
        return self.exchange(free_slots=count).assignments

    def report(self, assignment, state="succeeded", output="", reason=""):
        now, running = clock.now(), state == "running"
        end, code = (None, None) if running else (now, int(state != "succeeded"))
        steps = [StepResult("run", state, reason, now, end, code)]
        chunks = [Chunk(0, 0, now, output)] if output else []
        cause = state if reason else ""
        return Report(assignment.attempt_id, now, state, cause, reason, end, steps, chunks)

    def finish(self, state="succeeded", output="", reason=""):
        """Ends all that it holds."""
        held, self.held = self.held.values(), {}
        self.exchange([self.report(assignment, state, output, reason) for assignment in held])

    def work(self, state="succeeded", output="", reason=""):
        """Takes all that is ready through to its end."""
        tick()
        self.claim()
        self.finish(state, output, reason)

    def go_silent(self):
        Process.objects.filter(pk=self.process.pk).update(seen_at=clock.now())

    def stop(self):
        Process.objects.filter(pk=self.process.pk).update(seen_at=clock.now(), stopped=True)


def make_triggered_job(*triggers, name="job", operation=None, **schedule_fields):
    schedule = make_schedule(name, triggers=list(triggers), **schedule_fields)
    return make_job(name, operation=operation, schedule=schedule)


def make_jobs(count, schedule, prefix="bulk"):
    """Each with an operation of its own."""
    steps = [{"name": "run", "kind": "command", "command": "true"}]
    specs = [OperationSpec.parse({"name": f"{prefix} {n}", "steps": steps}) for n in range(count)]
    rows = [Operation(project=schedule.project) for _ in specs]
    with changing(ADMIN) as change:
        put_operations(change, list(zip(rows, specs, strict=True)))
    return assign(schedule.project, [(row, schedule) for row in rows], by=ADMIN)
