from django.urls import path

from console.pages import forecast, timeline, why

urlpatterns = [
    path("jobs/<int:pk>/why/", why.show, name="job-why"),
    path("timeline/", timeline.show, name="timeline"),
    path("forecast/", forecast.show, name="forecast"),
]
