from scheduling.models.agents import Agent, AgentGroup, Process
from scheduling.models.audit import AuditEntry
from scheduling.models.definition import Definition, Scope
from scheduling.models.environments import Deployment, Environment, Release
from scheduling.models.jobs import Cue, Job, Plan, ZoneSource
from scheduling.models.marks import Mark
from scheduling.models.operations import Operation, Revision
from scheduling.models.organisation import Organisation, User
from scheduling.models.pauses import Pause
from scheduling.models.projects import Project
from scheduling.models.queues import Queue
from scheduling.models.runs import Attempt, LogChunk, Origin, Run, RunState
from scheduling.models.schedules import Calendar, Schedule
from scheduling.models.values import ProjectValue, ValueKind

__all__ = [
    "Agent",
    "AgentGroup",
    "Attempt",
    "AuditEntry",
    "Calendar",
    "Cue",
    "Definition",
    "Deployment",
    "Environment",
    "Job",
    "LogChunk",
    "Mark",
    "Operation",
    "Organisation",
    "Origin",
    "Pause",
    "Plan",
    "Process",
    "Project",
    "ProjectValue",
    "Queue",
    "Release",
    "Revision",
    "Run",
    "RunState",
    "Schedule",
    "Scope",
    "User",
    "ValueKind",
    "ZoneSource",
]
