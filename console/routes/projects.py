from django.urls import path

from console.pages import deletion, jobs, operations, projects, runs, schedules
from console.pages.toggles import toggle
from scheduling.models import Project

urlpatterns = [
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
]
