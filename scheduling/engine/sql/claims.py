"""The statements that hand runs to an agent."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from django.db import connection

from scheduling.engine.sql.rows import Row, execute, joined, plain, update
from scheduling.models import Run


def claim_runs(
    agent_id: int, session: str, limit: int, now: datetime, among: Collection[int] | None
) -> list[int]:
    """Gives a new attempt to each of the group's earliest ready runs. Returns their ids.

    `start_runs` must follow in the same transaction.
    """
    skip_locked = "" if connection.vendor == "sqlite" else "FOR UPDATE SKIP LOCKED"
    allowed = "" if among is None else f"AND id IN ({joined(among) or 'NULL'})"
    attempts = execute(
        f"""WITH picked AS MATERIALIZED (
                SELECT id, due_at FROM scheduling_run
                WHERE agent_group_id =
                      (SELECT group_id FROM scheduling_agent WHERE id = %s AND can_run_jobs)
                  AND ready_at IS NOT NULL {allowed}
                  AND (pinned_agent_id IS NULL OR pinned_agent_id = %s)
                  AND (NOT on_primary OR EXISTS (
                      SELECT 1 FROM scheduling_agentgroup WHERE acting_primary_id = %s))
                ORDER BY ready_at, id LIMIT %s {skip_locked})
            INSERT INTO scheduling_attempt
                (run_id, number, agent_id, session, state, started_at, steps_json, log_pruned)
            SELECT id, 1 + (SELECT count(*) FROM scheduling_attempt WHERE run_id = picked.id),
                   %s, %s, 'running', %s, '[]', false
            FROM picked ORDER BY due_at, id RETURNING id""",
        *(agent_id, agent_id, agent_id, limit, agent_id, session, plain(now)),
    )
    return [row[0] for row in attempts]


def start_runs(rows: Sequence[Row], now: datetime) -> None:
    """Marks claimed runs as running. Each has its `id`, `inputs` and `moves_mark`."""
    running = f"""state = 'running', reason_code = '', reason = '', ready_at = NULL,
                  started_at = coalesce(target.started_at, '{plain(now)}')"""
    update(Run, rows, also=running)


def standing(agent_id: int, session: str) -> tuple[dict[int, str], bool]:
    """Each live attempt of a session, with the reason to stop it or a blank; and whether the
    agent's group keeps slots back."""
    *live, (_, _, reserved) = execute(
        """SELECT attempt.id, run.stop_reason, -1 AS reserved
           FROM scheduling_attempt AS attempt JOIN scheduling_run AS run ON run.id = attempt.run_id
           WHERE attempt.agent_id = %s AND attempt.finished_at IS NULL AND attempt.session = %s
           UNION ALL SELECT 0, '', reserved_slots FROM scheduling_agentgroup
           WHERE id = (SELECT group_id FROM scheduling_agent WHERE id = %s)
           ORDER BY reserved""",
        *(agent_id, session, agent_id),
    )
    return {attempt_id: reason for attempt_id, reason, _ in live}, reserved > 0


def assignment_rows(attempt_ids: Collection[int]) -> list[Any]:
    """In the order of `Assignment`'s fields, and then what `briefing` needs besides."""
    if not attempt_ids:
        return []
    return execute(
        # Look-ups, not joins: PostgreSQL would take longer to choose an order than to run it.
        f"""SELECT attempt.id, attempt.number, run.id,
                   (SELECT name FROM scheduling_project WHERE id = run.project_id),
                   (SELECT name FROM scheduling_operation WHERE id = run.operation_id),
                   (SELECT name FROM scheduling_job WHERE id = run.job_id),
                   (SELECT name FROM scheduling_environment WHERE id = run.environment_id),
                   run.due_at, run.timezone,
                   (SELECT definition FROM scheduling_revision WHERE id = run.revision_id),
                   run.request, run.inputs, run.project_id, run.operation_id, run.environment_id,
                   (SELECT timing_json FROM scheduling_plan WHERE id = run.plan_id),
                   (SELECT by_administrator FROM scheduling_revision WHERE id = run.revision_id),
                   EXISTS (SELECT 1 FROM scheduling_projectvalue WHERE project_id = run.project_id),
                   EXISTS (SELECT 1 FROM scheduling_mark WHERE operation_id = run.operation_id),
                   run.moves_mark
            FROM scheduling_attempt AS attempt JOIN scheduling_run AS run ON run.id = attempt.run_id
            WHERE attempt.id IN ({joined(attempt_ids)}) ORDER BY attempt.id"""
    )
