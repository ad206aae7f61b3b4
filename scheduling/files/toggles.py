"""The `enabled` key, which stands beside a definition but is no part of its spec."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from scheduling import clock
from scheduling.actions.change import Change
from scheduling.actions.toggles import pause, resume
from scheduling.engine.pauses import own_pauses, target_of
from scheduling.models import Definition
from scheduling.shapes import Spec

ENABLED = "enabled"


class _Toggle(Spec):
    enabled: bool


def read_toggle(entry: dict[str, Any]) -> bool | None:
    stated = entry.get(ENABLED)
    return None if stated is None else _Toggle.parse({ENABLED: stated}).enabled


def apply_toggles(change: Change, wishes: Sequence[tuple[Definition, bool | None]]) -> None:
    """A toggle that the file does not state stays as an operator left it."""
    if on := [row for row, enabled in wishes if enabled]:
        resume(change, on)
    if off := [row for row, enabled in wishes if enabled is False]:
        pause(change, off)


def toggles_to_move(wishes: Sequence[tuple[Definition, bool | None]]) -> set[Definition]:
    """The saved rows that `apply_toggles` would switch."""
    stated = {row: enabled for row, enabled in wishes if row.pk and enabled is not None}
    pauses = own_pauses(list(stated), clock.now()) if stated else {}
    # One that is off for a while is neither, and moves either way.
    states = {target: None if each.ends_at else False for target, each in pauses.items()}
    return {row for row, enabled in stated.items() if states.get(target_of(row), True) != enabled}


def export_toggles(rows: Sequence[Definition], now: datetime) -> list[dict[str, bool]]:
    """A pause with an end is left out: applying the file would make it endless."""
    off = {target for target, each in own_pauses(rows, now).items() if each.ends_at is None}
    return [{ENABLED: False} if (row.scope, row.pk) in off else {} for row in rows]
