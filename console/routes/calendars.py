from django.urls import path

from console.pages import calendars, deletion

urlpatterns = [
    path("projects/<int:project_id>/calendars/", calendars.index, name="project-calendars"),
    path("calendars/", calendars.index, name="calendars"),
    path("calendars/new/", calendars.new, name="calendar-new"),
    path("calendars/<int:pk>/", calendars.show, name="calendar"),
    path("calendars/<int:pk>/edit/", calendars.edit, name="calendar-edit"),
    path("calendars/<int:pk>/import/", calendars.import_dates, name="calendar-import"),
    path("calendars/<int:pk>/delete/", deletion.calendar, name="calendar-delete"),
]
