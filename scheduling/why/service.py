"""The lines of the checklist that are about schedulers, agents and other runs."""

from dataclasses import replace
from datetime import datetime

from django.db.models import Count, F, Sum

from scheduling.engine.lanes import IN_LINE
from scheduling.engine.lines import IN_QUEUE
from scheduling.engine.presence import health
from scheduling.engine.rescue import AGENT_SILENT
from scheduling.models import Agent, Attempt, Job, Plan, Run, RunState
from scheduling.recurrence.words import counted
from scheduling.why.findings import Finding, of_run

_RUNS_SHOWN = 5
_FIXES = {
    IN_LINE: "Wait for that run, or cancel it.",
    IN_QUEUE: "Widen the queue, or raise the job's priority.",
    "no_slot": "Add an agent or capacity, or raise the job's priority.",
    "no_agent": "Start an agent that can take it.",
    "paused": "End the pause.",
    AGENT_SILENT: "Bring its agent back, or mark the run as lost.",
}


def scheduler(now: datetime) -> Finding:
    if health(now).scheduler:
        return Finding("scheduler", "ok", "Scheduler", "A scheduler is alive.")
    fix = "Start one with “rota serve” or “rota scheduler”."
    return Finding("no_scheduler", "problem", "No scheduler", "No scheduler is alive.", fix)


def agents(plan: Plan, now: datetime) -> Finding:
    group, pinned = plan.agent_group, plan.pinned_agent_id
    wanted = Agent.objects.filter(group=group)
    who = f"agent of the group “{group}”"
    if pinned is not None:
        wanted = wanted.filter(pk=pinned)
        if (agent := wanted.first()) is None:
            text, fix = "It asks for an agent or group that is gone.", "Choose another for it."
            return Finding("no_place", "problem", "No agent", text, fix)
        who = f"agent “{agent}”, the only one that may run it,"
    elif plan.on_primary and group.acting_primary_id:
        wanted = wanted.filter(pk=group.acting_primary_id)
    working = wanted.working(now)
    there = working.aggregate(agents=Count("pk"), slots=Sum("capacity", default=0))
    if not there["agents"]:
        text = f"The {who} is not taking work." if pinned else f"No {who} is taking work."
        fix = "Start the agent, and see that its Can run jobs is on."
        return Finding("no_agent", "problem", "No agent", text, fix)
    busy = Attempt.objects.filter(finished_at=None, agent__in=working).count()
    text = f"{counted(there['agents'], 'agent')} of “{group}” can take it"
    text += f", with {max(0, there['slots'] - busy)} of {counted(there['slots'], 'slot')} free."
    return Finding("agent", "ok" if busy < there["slots"] else "note", "Agent", text)


def waiting(job: Job, zone: str) -> list[Finding]:
    """Its own unfinished runs, and those of its operation that its next run would find."""
    lane = {"operation": job.operation_id, "environment": job.environment_id}
    held = Run.objects.filter(admitted=True, **lane).select_related("revision")
    # Asked for by job, SQLite would read the job's whole history.
    own = Run.objects.unadmitted().alias(owner=F("job") + 0).filter(owner=job.pk)
    found = []
    for run in (*held[:_RUNS_SHOWN], *own[:_RUNS_SHOWN]):
        finding = replace(of_run(run, zone), fix=_FIXES.get(run.reason_code, ""))
        if run.job_id == job.pk:
            found.append(replace(finding, status="problem") if finding.fix else finding)
        elif run.revision.overlap != "allow":
            state = RunState(run.state).label.lower()
            text = f"Its operation is {state} for another job or person. {finding.text}"
            found.append(replace(finding, title="Another run is ahead", text=text))
    return found or [
        Finding("not_waiting", "ok", "Nothing ahead", "No run is waiting or in its way.")
    ]
