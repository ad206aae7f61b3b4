"""What the API tells of each kind of row. CSV files have the same fields, where they are plain."""

from console.api.shapes.base import SHAPES, InProject, Shape, at, rows_after
from console.api.shapes.definitions import (
    Calendar,
    Deployment,
    Environment,
    Job,
    Operation,
    Project,
    Queue,
    Release,
    Schedule,
    Value,
)
from console.api.shapes.history import AuditEntry, PauseRecord, Run, Task
from console.api.shapes.organisation import (
    Agent,
    AgentGroup,
    Channel,
    Member,
    Token,
    User,
    UserGroup,
)

__all__ = [
    "SHAPES",
    "Agent",
    "AgentGroup",
    "AuditEntry",
    "Calendar",
    "Channel",
    "Deployment",
    "Environment",
    "InProject",
    "Job",
    "Member",
    "Operation",
    "PauseRecord",
    "Project",
    "Queue",
    "Release",
    "Run",
    "Schedule",
    "Shape",
    "Task",
    "Token",
    "User",
    "UserGroup",
    "Value",
    "at",
    "rows_after",
]
