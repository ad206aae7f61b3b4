from enum import StrEnum


class Topic(StrEnum):
    DEFINITIONS = "definitions"
    RUNS = "runs"
    LOGS = "logs"
    HEALTH = "health"
    TASKS = "tasks"
    OUTBOX = "outbox"
    # For web servers: somebody may no longer be signed in.
    SESSIONS = "sessions"
    # For schedulers: something waits to be planned or admitted.
    PLANNING = "planning"
    # For agents: there are runs to claim or to stop.
    WORK = "work"


FOR_BROWSERS = (Topic.DEFINITIONS, Topic.RUNS, Topic.LOGS, Topic.HEALTH, Topic.TASKS, Topic.OUTBOX)
