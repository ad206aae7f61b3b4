from django.urls import path

from console.pages import deletion, schedules
from console.pages.toggles import toggle
from scheduling.models import Schedule

urlpatterns = [
    path("schedules/", schedules.index, name="schedules"),
    path("schedules/new/", schedules.new, name="schedule-new"),
    path("schedules/<int:pk>/", schedules.show, name="schedule"),
    path("schedules/<int:pk>/edit/", schedules.edit, name="schedule-edit"),
    path("schedules/<int:pk>/toggle/", toggle, {"kind": Schedule}, name="schedule-toggle"),
    path("schedules/<int:pk>/delete/", deletion.schedule, name="schedule-delete"),
]
