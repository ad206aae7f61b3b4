from django.urls import path

from console.pages import settings, system

urlpatterns = [
    path("settings/", settings.edit, name="settings"),
    path("system/", system.show, name="system"),
]
