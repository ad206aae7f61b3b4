from django.urls import path

from console.pages import logs, runs

urlpatterns = [
    path("runs/", runs.index, name="runs"),
    path("runs/<int:pk>/", runs.show, name="run"),
    path("runs/<int:pk>/log/", logs.piece, name="run-log"),
    path("runs/<int:pk>/attempts/<int:nth>/log/", logs.piece, name="attempt-log"),
    path("runs/<int:pk>/download/", logs.download, name="run-download"),
    path("runs/<int:pk>/cancel/", runs.cancel, name="run-cancel"),
]
