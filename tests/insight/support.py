from datetime import timedelta

from scheduling import clock
from scheduling.actions.calendars import save_calendar
from scheduling.models import Job, Run
from scheduling.specs import CalendarSpec
from tests.support.factories import ADMIN, make_job, make_operation, make_project, make_schedule


def record(job, due, minutes, state="succeeded", origin="manual"):
    """A run in the job's history."""
    job = Job.objects.get(pk=job.pk)
    return Run.objects.create(
        **{name: getattr(job, name) for name in ("project", "operation", "environment", "plan")},
        job=job,
        revision=job.operation.revisions.last(),
        agent_group_id=job.plan.agent_group_id,
        request="{}",
        origin=origin,
        state=state,
        timezone="UTC",
        due_at=due,
        started_at=due,
        finished_at=due + timedelta(minutes=minutes),
        noticed=True,
    )


def job_taking(minutes, name, cron="0 9 * * *", project=None, job=(), **operation_fields):
    operation = make_operation(name, project=project, **operation_fields)
    made = make_job(name, cron, operation=operation, **dict(job))
    record(made, clock.now() - timedelta(days=40), minutes)
    return made


def job_on_business_days(**trigger):
    """At 18:00 in New York."""
    save_calendar(make_project(), CalendarSpec.parse({"name": "us", "country": "US"}), by=ADMIN)
    triggers = [{"times": ["18:00"], **(trigger or {"kind": "daily", "business_days": True})}]
    place = {"timezone": "America/New_York", "calendar": "us"}
    return make_job("close", schedule=make_schedule("close", triggers=triggers, **place))
