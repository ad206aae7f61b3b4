from scheduling.models.access import Membership, Restriction, Role, Trust
from scheduling.models.agents import Agent, Process
from scheduling.models.alerts import Channel, Message, Outlet, Trouble
from scheduling.models.attempts import Attempt, LogChunk
from scheduling.models.audit import AuditEntry
from scheduling.models.chains import Gathering
from scheduling.models.definition import Definition, Scope
from scheduling.models.environments import Deployment, Environment, Release
from scheduling.models.groups import AgentGroup
from scheduling.models.identities import Directory, DirectoryGroup, Identity
from scheduling.models.jobs import Cue, Job, Plan, ZoneSource
from scheduling.models.marks import Mark
from scheduling.models.operations import Operation, Revision
from scheduling.models.organisation import Organisation, User
from scheduling.models.pauses import Pause
from scheduling.models.projects import Project
from scheduling.models.queues import Queue
from scheduling.models.runs import Origin, Run, RunState
from scheduling.models.schedules import Calendar, Schedule
from scheduling.models.second_factors import RecoveryCode, SecondFactor
from scheduling.models.tallies import Tally
from scheduling.models.tasks import Task, TaskComment
from scheduling.models.tokens import Receipt, Token
from scheduling.models.values import ProjectValue, ValueKind

__all__ = [
    "Agent",
    "AgentGroup",
    "Attempt",
    "AuditEntry",
    "Calendar",
    "Channel",
    "Cue",
    "Definition",
    "Deployment",
    "Directory",
    "DirectoryGroup",
    "Environment",
    "Gathering",
    "Identity",
    "Job",
    "LogChunk",
    "Mark",
    "Membership",
    "Message",
    "Operation",
    "Organisation",
    "Origin",
    "Outlet",
    "Pause",
    "Plan",
    "Process",
    "Project",
    "ProjectValue",
    "Queue",
    "Receipt",
    "RecoveryCode",
    "Release",
    "Restriction",
    "Revision",
    "Role",
    "Run",
    "RunState",
    "Schedule",
    "Scope",
    "SecondFactor",
    "Tally",
    "Task",
    "TaskComment",
    "Token",
    "Trouble",
    "Trust",
    "User",
    "ValueKind",
    "ZoneSource",
]
