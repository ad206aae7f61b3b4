from django.urls import path

from console.pages import queues

urlpatterns = [
    path("queues/", queues.index, name="queues"),
    path("queues/<int:pk>/", queues.show, name="queue"),
    path("queues/<int:pk>/edit/", queues.edit, name="queue-edit"),
    path("queues/slots/<int:pk>/", queues.reserve, name="group-reserve"),
]
