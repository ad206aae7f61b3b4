from django.urls import path

from console.pages import job_times, pause_forms, pauses

urlpatterns = [
    path("pauses/", pauses.index, name="pauses"),
    path("pauses/ended/", pauses.index, {"ended": True}, name="pauses-ended"),
    path("pauses/new/", pause_forms.choose, name="pause-choose"),
    path("pauses/new/<slug:scope>/<int:pk>/", pause_forms.pause, name="pause-new"),
    path("pauses/new/<slug:scope>/<int:pk>/window/", pause_forms.new_window, name="window-new"),
    path("pauses/<int:pk>/", pauses.show, name="pause"),
    path("pauses/<int:pk>/edit/", pause_forms.edit_window, name="window-edit"),
    path("pauses/<int:pk>/end/", pauses.end, name="pause-end"),
    path("pauses/<int:pk>/delete/", pauses.delete, name="window-delete"),
    path("pauses/<int:pk>/undo/", job_times.restore, name="time-restore"),
    path("jobs/<int:pk>/times/", job_times.coming, name="job-times"),
    path("jobs/<int:pk>/times/skip/", job_times.skip, name="job-skip"),
    path("jobs/<int:pk>/times/move/", job_times.move, name="job-move"),
    path("jobs/<int:pk>/times/run/", job_times.run_past, name="job-run-past"),
    path("jobs/<int:pk>/backfill/", job_times.backfill, name="job-backfill"),
]
