from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.generic import RedirectView, TemplateView

from console import health
from console.pages import (
    accounts,
    assignments,
    deletion,
    errors,
    jobs,
    logs,
    operations,
    projects,
    runs,
    schedules,
)
from console.pages.toggles import toggle
from scheduling.models import Job, Operation, Project, Schedule

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error

# Templates find a definition's routes by its scope: `job`, `job-edit`, `job-toggle` and so on.
urlpatterns = [
    path("", RedirectView.as_view(pattern_name="jobs"), name="home"),
    path("health", health.whole, name="health"),
    path("health/web", health.web, name="health-web"),
    path("banner/", TemplateView.as_view(template_name="layout/banner.html"), name="banner"),
    path("setup/<slug:token>/", accounts.setup, name="setup"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    # Projects
    path("projects/", projects.index, name="projects"),
    path("projects/new/", projects.edit, name="project-new"),
    path("projects/<int:project_id>/", operations.index, name="project"),
    path("projects/<int:project_id>/", operations.index, name="project-operations"),
    path("projects/<int:project_id>/schedules/", schedules.index, name="project-schedules"),
    path("projects/<int:project_id>/jobs/", jobs.index, name="project-jobs"),
    path("projects/<int:project_id>/runs/", runs.index, name="project-runs"),
    path("projects/<int:pk>/edit/", projects.edit, name="project-edit"),
    path("projects/<int:pk>/toggle/", toggle, {"kind": Project}, name="project-toggle"),
    path("projects/<int:pk>/delete/", deletion.project, name="project-delete"),
    # Operations
    path("operations/", operations.index, name="operations"),
    path("operations/new/", operations.new, name="operation-new"),
    path("operations/<int:pk>/", operations.show, name="operation"),
    path("operations/<int:pk>/edit/", operations.edit, name="operation-edit"),
    path("operations/<int:pk>/copy/", operations.copy, name="operation-copy"),
    path("operations/<int:pk>/run/", runs.start, {"kind": Operation}, name="operation-run"),
    path("operations/<int:pk>/toggle/", toggle, {"kind": Operation}, name="operation-toggle"),
    path("operations/<int:pk>/delete/", deletion.operation, name="operation-delete"),
    # Schedules
    path("schedules/", schedules.index, name="schedules"),
    path("schedules/new/", schedules.new, name="schedule-new"),
    path("schedules/<int:pk>/", schedules.show, name="schedule"),
    path("schedules/<int:pk>/edit/", schedules.edit, name="schedule-edit"),
    path("schedules/<int:pk>/toggle/", toggle, {"kind": Schedule}, name="schedule-toggle"),
    path("schedules/<int:pk>/delete/", deletion.schedule, name="schedule-delete"),
    # Jobs
    path("jobs/", jobs.index, name="jobs"),
    path("jobs/unscheduled/", jobs.unscheduled, name="jobs-unscheduled"),
    path("jobs/new/", jobs.new, name="job-new"),
    path("jobs/add/", jobs.add, name="job-add"),
    path("jobs/assign/", assignments.assign, name="job-assign"),
    path("jobs/delete/", deletion.selected_jobs, name="jobs-delete"),
    path("jobs/<int:pk>/", jobs.show, name="job"),
    path("jobs/<int:pk>/edit/", jobs.edit, name="job-edit"),
    path("jobs/<int:pk>/run/", runs.start, {"kind": Job}, name="job-run"),
    path("jobs/<int:pk>/toggle/", toggle, {"kind": Job}, name="job-toggle"),
    path("jobs/<int:pk>/delete/", deletion.job, name="job-delete"),
    # Runs
    path("runs/", runs.index, name="runs"),
    path("runs/<int:pk>/", runs.show, name="run"),
    path("runs/<int:pk>/log/", logs.piece, name="run-log"),
    path("runs/<int:pk>/download/", logs.download, name="run-download"),
    path("runs/<int:pk>/cancel/", runs.cancel, name="run-cancel"),
]
