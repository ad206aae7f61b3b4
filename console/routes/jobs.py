from django.urls import path

from console.pages import assignments, crontabs, deletion, jobs, many_jobs, starting
from console.pages.toggles import toggle
from scheduling.models import Job

urlpatterns = [
    path("jobs/", jobs.index, name="jobs"),
    path("jobs/unscheduled/", jobs.unscheduled, name="jobs-unscheduled"),
    path("jobs/new/", jobs.new, name="job-new"),
    path("jobs/import/", crontabs.paste, name="job-import"),
    path("jobs/add/", jobs.add, name="job-add"),
    path("jobs/assign/", assignments.assign, name="job-assign"),
    path("schedules/<int:pk>/add/", assignments.add_many, name="schedule-add"),
    path("jobs/enable/", many_jobs.act, {"deed": many_jobs.ENABLE}, name="jobs-enable"),
    path("jobs/disable/", many_jobs.act, {"deed": many_jobs.DISABLE}, name="jobs-disable"),
    path("jobs/run/", many_jobs.act, {"deed": many_jobs.RUN}, name="jobs-run"),
    path("jobs/delete/", many_jobs.act, {"deed": many_jobs.DELETE}, name="jobs-delete"),
    path("jobs/<int:pk>/", jobs.show, name="job"),
    path("jobs/<int:pk>/edit/", jobs.edit, name="job-edit"),
    path("jobs/<int:pk>/run/", starting.start, {"kind": Job}, name="job-run"),
    path("jobs/<int:pk>/toggle/", toggle, {"kind": Job}, name="job-toggle"),
    path("jobs/<int:pk>/delete/", deletion.job, name="job-delete"),
]
