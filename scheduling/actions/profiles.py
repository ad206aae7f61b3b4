"""A profile is part of its operation, so each of these saves a new revision."""

from typing import Any

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, about, changing
from scheduling.actions.operations import revise
from scheduling.models import Job, Operation, Role
from scheduling.shapes import Invalid, Problem
from scheduling.specs import OperationSpec
from scheduling.specs.named import free_name
from scheduling.specs.profile import Profile
from scheduling.specs.renames import Renames
from scheduling.specs.resolution import require_profile


def save_profile(
    operation: Operation, name: str, profile: Profile, *, by: Actor, replacing: str | None = None
) -> None:
    """Creates a profile, or changes and perhaps renames the one that it is `replacing`."""
    name = name.strip()
    try:
        with (
            about(Operation, operation.name),
            changing(by, role=Role.EDITOR, within=operation) as change,
        ):
            row, profiles = _read(change, operation, replacing)
            if name != replacing and name in profiles:
                raise Invalid.at("name", message="Another profile has this name.")
            profiles = {name if key == replacing else key: data for key, data in profiles.items()}
            renames = Renames(profiles={replacing: name} if replacing and replacing != name else {})
            _store(change, row, profiles | {name: profile.dump()}, renames)
    except Invalid as error:
        raise Invalid(*(_within(name, problem) for problem in error.problems)) from None


def copy_profile(operation: Operation, name: str, *, by: Actor) -> str:
    """Returns the copy's name."""
    with changing(by, role=Role.EDITOR, within=operation) as change:
        row, profiles = _read(change, operation, name)
        copy = free_name(f"{name} copy", profiles)
        _store(change, row, profiles | {copy: profiles[name]})
    return copy


def enable_profile(operation: Operation, name: str, enabled: bool, *, by: Actor) -> None:
    """While it is disabled, the runs that ask for it are skipped."""
    with changing(by, role=Role.EDITOR, within=operation) as change:
        row, profiles = _read(change, operation, name)
        _store(change, row, profiles | {name: profiles[name] | {"enabled": enabled}})


def delete_profile(operation: Operation, name: str, *, by: Actor) -> None:
    """Refused while a job or a step uses it."""
    with changing(by, role=Role.EDITOR, within=operation) as change:
        row, profiles = _read(change, operation, name)
        if users := jobs_using(row, name):
            others = f" and {len(users) - 1:,} more" if users[1:] else ""
            raise Invalid.at(message=f"The profile is in use by the job “{users[0]}”{others}.")
        _store(change, row, {key: data for key, data in profiles.items() if key != name})


def jobs_using(operation: Operation, name: str) -> list[Job]:
    jobs = operation.jobs.select_related("schedule", "environment").order_by("name")
    return [job for job in jobs if job.spec.profile == name]


def _read(
    change: Change, operation: Operation, expected: str | None
) -> tuple[Operation, dict[str, Any]]:
    row = change.current(operation)
    require_profile(row.spec, expected)
    return row, row.spec.dump().get("profiles", {})


def _store(
    change: Change, row: Operation, profiles: dict[str, Any], renames: Renames | None = None
) -> None:
    spec = OperationSpec.parse(row.spec.dump() | {"profiles": profiles})
    revise(change, row, spec, renames or Renames())


def _within(name: str, problem: Problem) -> Problem:
    if problem.path[:2] != ("profiles", name):
        return problem
    return Problem(problem.path[2:] or ("name",), problem.message)
