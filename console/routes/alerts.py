from django.urls import path

from console.pages import alerts, channels, tasks
from scheduling.models import Job, Project

urlpatterns = [
    path("tasks/", tasks.index, name="tasks"),
    path("tasks/open/", tasks.index, {"shelf": "open"}, name="tasks-open"),
    path("tasks/resolved/", tasks.index, {"shelf": "resolved"}, name="tasks-resolved"),
    path("tasks/count/", tasks.count, name="tasks-count"),
    path("tasks/resolve/", tasks.resolve, name="tasks-resolve"),
    path("tasks/<int:pk>/", tasks.show, name="task"),
    path("tasks/<int:pk>/take/", tasks.take, name="task-take"),
    path("tasks/<int:pk>/release/", tasks.release, name="task-release"),
    path("tasks/<int:pk>/comment/", tasks.comment, name="task-comment"),
    path("tasks/<int:pk>/resolve/", tasks.resolve, name="task-resolve"),
    path("channels/", channels.index, name="channels"),
    path("channels/new/", channels.edit, name="channel-new"),
    path("channels/<int:pk>/edit/", channels.edit, name="channel-edit"),
    path("channels/<int:pk>/test/", channels.test, name="channel-test"),
    path("channels/<int:pk>/delete/", channels.delete, name="channel-delete"),
    path("projects/<int:project_id>/alerts/", alerts.of_project, name="project-alerts"),
    path(
        "projects/<int:pk>/alerts/test/", alerts.test, {"kind": Project}, name="project-alert-test"
    ),
    path("jobs/<int:pk>/alerts/test/", alerts.test, {"kind": Job}, name="job-alert-test"),
]
