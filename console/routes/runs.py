from django.urls import path

from console.pages import logs, recovery, runs, starting

urlpatterns = [
    path("runs/", runs.index, name="runs"),
    path("runs/<int:pk>/", runs.show, name="run"),
    path("runs/<int:pk>/log/", logs.piece, name="run-log"),
    path("runs/<int:pk>/attempts/<int:nth>/log/", logs.piece, name="attempt-log"),
    path("runs/<int:pk>/download/", logs.download, name="run-download"),
    path("runs/<int:pk>/cancel/", runs.cancel, name="run-cancel"),
    path("runs/<int:pk>/restart/", recovery.restart, name="run-restart"),
    path("runs/<int:pk>/succeeded/", recovery.mark_succeeded, name="run-succeeded"),
    path("runs/<int:pk>/lost/", recovery.mark_lost, name="run-lost"),
    path("runs/new/", starting.choose, name="run-new"),
]
