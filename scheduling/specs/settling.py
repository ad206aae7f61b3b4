"""Completes a run's inputs. The Run dialog shows what this gives, and the engine uses it."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple

from scheduling.recurrence import Calendar
from scheduling.specs.inputs import Inputs, Sourced
from scheduling.specs.job import RunRequest
from scheduling.specs.operation import OperationSpec
from scheduling.specs.resolution import resolve
from scheduling.specs.windows import window_until


class Occasion(NamedTuple):
    due_at: datetime
    timezone: str
    calendar: Calendar
    mark: datetime | None
    variables: Mapping[str, Sourced]
    secrets: Collection[str]


def settle(spec: OperationSpec, request: RunRequest, given: Inputs, occasion: Occasion) -> Inputs:
    """What is `given` stands, so settling twice changes nothing. Raises `Invalid`."""
    due_at, timezone, calendar, mark, variables, secrets = occasion
    values = resolve(spec, request, variables, secrets, given.values)
    day, kind, window = given.business_date, given.type, given.window
    if day is None and request.business_date == "previous_business_day":
        day = calendar.previous_business_day(given.day(due_at, timezone))
    if spec.data_window and window is None:
        kind = "historical" if mark is None else kind
        window = window_until(due_at, timezone, values, None if kind == "historical" else mark)
    return Inputs(values=values, business_date=day, type=kind, window=window, done=given.done)
