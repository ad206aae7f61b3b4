from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone

from console import alert_rules
from console.forms import SpecForm
from console.forms.requests import JobForm
from console.lists import Empty
from console.pages import alerts, editing, job_advice, job_drafts, queries, runs, warnings
from console.pages.headings import page_of
from console.pages.requests import actor, chosen
from console.pages.sections import in_a_project, show_list
from console.tables import common, jobs, operations
from console.templatetags.definitions import url_of
from console.trends import charts_of
from scheduling.actions.jobs import save_job
from scheduling.actions.new_job import new_job
from scheduling.models import Job, Project, Role
from scheduling.specs import JobSpec, NewJobSpec

_EMPTY = Empty(
    "bolt",
    "No jobs yet",
    "A job runs a command on a schedule. Create one, and watch its first run arrive.",
)
_ALL_SCHEDULED = Empty(
    "check-circle", "Nothing is unscheduled", "Operations that have no job are listed here."
)
# It fires as soon as it is saved, so a newcomer sees a run at once.
_FIRST_TRIGGER = {"kind": "interval", "every": "1m"}
_FIRST_PROJECT = "default"


def index(request: HttpRequest, project_id: int | None = None) -> HttpResponse:
    return show_list(
        request,
        project_id,
        title="Jobs",
        rows=jobs.rows(),
        table=jobs.JobTable,
        filters=jobs.JobFilters,
        empty=_EMPTY,
        additions={
            "Import a crontab": "job-import",
            "Add for an operation": "job-add",
            "New job": "job-new",
        },
        without=common.needless(),
        tabs=_tabs(),
    )


def unscheduled(request: HttpRequest) -> HttpResponse:
    return show_list(
        request,
        None,
        title="Jobs",
        rows=operations.rows().exclude(pk__in=Job.objects.values("operation")),
        table=operations.OperationTable,
        filters=operations.OperationFilters,
        empty=_ALL_SCHEDULED,
        without=["jobs"],
        tabs=_tabs(),
    )


def show(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(jobs.rows(), pk=pk)
    context = page_of(job) | runs.recent(request, job) | {"troubles": jobs.troubles([job])}
    context["trends"] = charts_of(job)
    return render(request, "jobs/job.html", context | alerts.of_job(job) | warnings.about([job]))


def new(request: HttpRequest) -> HttpResponse:
    projects = actor(request).projects(Role.EDITOR).order_by("pk")
    inside = chosen(projects, request.GET["project"]) if "project" in request.GET else None
    project = inside or projects.first()
    if request.method == "POST":
        typed = request.POST.get("project", "").strip()
        project = next((each for each in projects if each.name == typed), None)
    description = "Rota creates the operation and the schedule behind it, to refine or reuse later."
    return editing.edit(
        request,
        SpecForm(
            NewJobSpec,
            choices=queries.menu(project),
            extras=queries.HELP,
            suggested={"project": list(editing.names(projects))},
            first=("command", "name", "triggers", "timezone"),
        ),
        initial={
            "triggers": [_FIRST_TRIGGER],
            "timezone": timezone.get_current_timezone_name(),
            "project": project.name if project else _FIRST_PROJECT,
        },
        save=lambda spec: new_job(spec, by=actor(request)),
        page=editing.creating("job", inside) | {"description": description},
        preview=job_drafts.with_new_schedule(project),
        advice=job_advice.with_new_schedule(project, actor(request)),
        trial=queries.trial(project, by=actor(request)),
    )


@in_a_project("New job")
def add(request: HttpRequest, project: Project) -> HttpResponse:
    description = "Puts an operation that you already have on one of the project's schedules."
    return editing.edit(
        request,
        _form(project),
        initial={},
        save=lambda spec: save_job(project, spec, by=actor(request)),
        page=editing.creating("job", project) | {"description": description},
        preview=job_drafts.within(project),
        advice=job_advice.within(project, actor(request)),
    )


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(jobs.rows(), pk=pk)
    elsewhere = {
        "Edit the command": url_of(job.operation, "edit"),
        **({"Edit the times": url_of(job.schedule, "edit")} if job.schedule else {}),
    }
    return editing.edit(
        request,
        _form(job.project),
        initial=job.spec.dump(),
        save=lambda spec: save_job(job.project, spec, by=actor(request), job=job),
        page=editing.changing(job) | {"elsewhere": elsewhere},
        preview=job_drafts.within(job.project),
        advice=job_advice.within(job.project, actor(request), job),
    )


def _form(project: Project) -> JobForm[JobSpec]:
    return JobForm(
        JobSpec,
        project,
        choices={
            "schedule": editing.names(project.schedules.all()),
            "after.operations.*": editing.names(project.operations.all()),
            **alert_rules.menus(project),
        },
        first=("name", "operation", "schedule", "environment", "profile", "values"),
        folded=("description",),
    )


def _tabs() -> dict[str, str]:
    return {"Scheduled": reverse("jobs"), "Unscheduled": reverse("jobs-unscheduled")}
