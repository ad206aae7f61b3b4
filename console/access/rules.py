"""The rule of every route that needs a sign-in, by the route's name."""

from console.access.rule import Finder, Rule, by_pause, by_pk, paused
from scheduling.models import (
    AuditEntry,
    Calendar,
    Job,
    Operation,
    Project,
    ProjectValue,
    Queue,
    Role,
    Run,
    Schedule,
    Task,
    Trouble,
)

RULES: dict[str, Rule] = {}


def rule_for(route: str) -> Rule:
    return RULES.get(route, Rule(Role.ADMINISTRATOR))


def _allow(find: Finder | None = None, *, edits: bool = False, **routes_by_role: str) -> None:
    for role, routes in routes_by_role.items():
        RULES.update(dict.fromkeys(routes.split(), Rule(Role[role.upper()], find, edits)))


# With no finder: routes that take `project_id` or `?project=`, and those across projects.
_allow(viewer="home banner sign-out projects jobs jobs-unscheduled operations schedules")
_allow(viewer="search account-zone", operator="jobs-enable jobs-disable jobs-run")
_allow(operator="failures-acknowledge")
_allow(by_pk(Trouble), operator="trouble-acknowledge trouble-unacknowledge")
_allow(viewer="calendars runs queues environments environment")
_allow(viewer="project project-operations project-schedules project-jobs project-runs")
_allow(viewer="project-calendars project-variables project-connections project-alerts")
_allow(viewer="audit project-members environment-changes")
_allow(viewer="pauses pauses-ended", operator="pause-choose run-new")
_allow(viewer="project-deployments deployments", editor="promote roll-back")
_allow(editor="job-new job-add job-assign jobs-delete operation-new schedule-new calendar-new")
_allow(editor="job-import")
_allow(editor="variable-new", owner="secret-new connection-new", edits=True)
_allow(viewer="account account-password account-factor account-factor-codes account-factor-remove")
# Whom a task names may handle it whatever their role, so its actions decide.
_allow(viewer="tasks tasks-open tasks-resolved tasks-count tasks-resolve")
_allow(by_pk(Task), viewer="task task-take task-release task-comment task-resolve")

_allow(
    by_pk(Project),
    operator="project-toggle",
    editor="project-edit project-alert-test",
)
_allow(by_pk(Project), owner="project-delete", edits=True)
_allow(by_pk(Project), viewer="project-changes", owner="project-role project-member-remove")
_allow(
    by_pk(Operation),
    viewer="operation operation-changes",
    operator="operation-run operation-toggle operation-mark operation-mark-clear",
    editor="operation-edit operation-copy operation-delete",
)
_allow(by_pk(Operation), editor="operation-profile operation-profile-new operation-profile-copy")
_allow(by_pk(Operation), editor="operation-profile-toggle operation-profile-delete")
_allow(
    by_pk(Schedule),
    viewer="schedule schedule-changes",
    operator="schedule-toggle",
    editor="schedule-edit schedule-add schedule-delete",
)
_allow(
    by_pk(Calendar),
    viewer="calendar calendar-changes",
    editor="calendar-edit calendar-import calendar-delete",
)
_allow(
    by_pk(Job),
    viewer="job job-times job-changes",
    operator="job-run job-toggle job-skip job-move job-run-past job-backfill",
    editor="job-edit job-delete job-alert-test",
)
_allow(by_pk(Run), viewer="run run-log attempt-log run-download")
_allow(by_pk(Run), operator="run-cancel run-restart run-succeeded run-lost")
_allow(by_pk(Queue), viewer="queue queue-changes", editor="queue-edit")
_allow(by_pk(ProjectValue), editor="value-edit value-delete connection-test")
_allow(paused, operator="pause-new window-new")
_allow(by_pause, viewer="pause", operator="pause-end window-edit window-delete time-restore")
_allow(by_pk(AuditEntry), viewer="audit-entry")

_allow(administrator="settings system project-new group-reserve")
_allow(administrator="agents agent-new agent-toggle agent-revoke agent-token fleet-new fleet-edit")
_allow(administrator="environment-new environment-edit environment-delete")
_allow(administrator="channels channel-new channel-edit channel-test channel-delete")
_allow(administrator="agent-groups agent-group agent-group-new agent-group-edit")
_allow(administrator="agent-group-delete")
_allow(administrator="project-trust environment-access agent-group-changes")
_allow(administrator="users user user-new user-edit user-changes user-factor-remove user-groups")
_allow(administrator="user-group user-group-new user-group-edit user-group-delete")
_allow(administrator="user-group-changes")
_allow(viewer="timeline forecast")
_allow(by_pk(Job), viewer="job-why")
_allow(viewer="tokens token-new token-revoke api-reference project-export", editor="project-upload")
_allow(by_pk(Project), viewer="project-feed")
_allow(by_pk(Operation), editor="operation-trigger-url operation-trigger-url-revoke")
