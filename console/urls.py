from django.urls import path
from django.views.generic import TemplateView

from console import health, metrics
from console.pages import errors
from console.routes import (
    access,
    accounts,
    administration,
    agents,
    alerts,
    api,
    calendars,
    environments,
    groups,
    home,
    insight,
    jobs,
    operations,
    pauses,
    projects,
    queues,
    runs,
    schedules,
    values,
)

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error

urlpatterns = [
    path("health", health.whole, name="health"),
    path("health/web", health.web, name="health-web"),
    path("metrics", metrics.serve, name="metrics"),
    path("banner/", TemplateView.as_view(template_name="layout/banner.html"), name="banner"),
    *home.urlpatterns,
    *accounts.urlpatterns,
    *projects.urlpatterns,
    *operations.urlpatterns,
    *schedules.urlpatterns,
    *calendars.urlpatterns,
    *jobs.urlpatterns,
    *insight.urlpatterns,
    *runs.urlpatterns,
    *pauses.urlpatterns,
    *queues.urlpatterns,
    *values.urlpatterns,
    *environments.urlpatterns,
    *groups.urlpatterns,
    *alerts.urlpatterns,
    *agents.urlpatterns,
    *access.urlpatterns,
    *administration.urlpatterns,
    *api.urlpatterns,
]
