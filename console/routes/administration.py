from django.urls import path

from console.pages import settings

urlpatterns = [path("settings/", settings.edit, name="settings")]
