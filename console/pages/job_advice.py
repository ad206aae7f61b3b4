"""What the forecast says of a job while it is edited. It is asked for apart from the preview."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from console.pages import outlook
from console.pages.editing import Preview
from scheduling import clock
from scheduling.actions import Actor
from scheduling.actions.references import find
from scheduling.engine.replan import Terms
from scheduling.forecast.advice import advise
from scheduling.forecast.drafts import Draft
from scheduling.forecast.troubles import Wording, fate_of, roughly
from scheduling.forecast.workload import read_workload
from scheduling.models import Environment, Job, Project, Schedule
from scheduling.recurrence import zone
from scheduling.recurrence.moved import timing_of
from scheduling.recurrence.units import moment_of
from scheduling.shapes import Invalid
from scheduling.specs import RunRequest
from scheduling.specs.job import DEFAULT_ENVIRONMENT

Typed = dict[str, Any]

_BEARS_ON_WAITING = (
    "agent_group",
    "agent",
    "only_on_primary",
    "queue",
    "priority",
    "starting_deadline",
)


def with_new_schedule(project: Project | None, by: Actor) -> Preview:
    def read(typed: Typed) -> Draft:
        terms = outlook.draft_terms(typed, project, None, clock.now())
        return Draft(project, None, _environment(typed), terms, _request(typed))

    return _advice(read, by)


def within(project: Project, by: Actor, job: Job | None = None) -> Preview:
    def read(typed: Typed) -> Draft:
        terms = Terms.of_schedule(find(project.schedules.all(), typed.get("schedule", "")))
        operation = find(project.operations.all(), typed.get("operation", ""))
        return Draft(project, operation, _environment(typed), terms, _request(typed), job)

    return _advice(read, by)


def on_schedule(schedule: Schedule, by: Actor) -> Preview:
    """A job's times are edited in its schedule. It is for a schedule with just one."""

    def read(typed: Typed) -> Draft:
        if len(jobs := schedule.jobs.all()[:2]) != 1:
            raise Invalid.at(message="The schedule has no job, or several.")
        job = jobs[0]
        terms = outlook.draft_terms(typed, job.project, schedule, clock.now())
        return Draft(job.project, job.operation, job.environment, terms, job.spec, job)

    return _advice(read, by)


def _environment(typed: Typed) -> Environment:
    return find(Environment.objects.all(), typed.get("environment") or DEFAULT_ENVIRONMENT)


def _request(typed: Typed) -> RunRequest:
    return RunRequest.parse({key: typed[key] for key in _BEARS_ON_WAITING if key in typed})


def _advice(read: Callable[[Typed], Draft], by: Actor) -> Preview:
    def facts(typed: Typed) -> dict[str, Any]:
        with suppress(Invalid):  # the form may be half filled in
            return _facts(read(typed), by)
        return {}

    return Preview("forecast/advice.html", facts)


def _facts(draft: Draft, by: Actor) -> dict[str, Any]:
    now = clock.now()
    workload = read_workload(now)
    work = draft.work(workload)
    if (advice := advise(workload, work, now)) is None:
        return {}
    play, run = advice.play, advice.run
    place = zone(timing_of(work.timing_json, "").timezone)
    due = moment_of(int(run.due)).astimezone(place)
    facts = {
        "at": f"{due:%H:%M:%S}".removesuffix(":00"),
        "day": f"{due:%a} {due.day} {due:%b}, {place}",
    }
    if not advice.is_troubled:
        return facts
    how_long = "about" if run.start is not None else "more than"
    outcome = f"wait {how_long} {roughly(run.wait(play.horizon))}"
    if run.is_dropped:
        outcome = {"Skipped": "be skipped", "Replaced": "be replaced"}.get(
            fate_of(run), "not start"
        )
    free = advice.free_at and f"{moment_of(int(advice.free_at)).astimezone(place):%H:%M}"
    cause = Wording(play, [run], by.project_ids).cause(run)
    return facts | {"outcome": outcome, "free": free, "cause": cause}
