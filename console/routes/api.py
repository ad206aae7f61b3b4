from django.urls import include, path

from console.api import root
from console.pages import api_reference, files, tokens

_URLS = "operations/<int:pk>/trigger-urls/"

urlpatterns = [
    path("account/tokens/", tokens.index, name="tokens"),
    path("account/tokens/new/", tokens.create, name="token-new"),
    path("account/tokens/<int:token_id>/revoke/", tokens.revoke, name="token-revoke"),
    path(_URLS, tokens.add_trigger_url, name="operation-trigger-url"),
    path(f"{_URLS}<int:token_id>/revoke/", tokens.revoke, name="operation-trigger-url-revoke"),
    path("projects/<int:pk>/feed/", tokens.subscribe, name="project-feed"),
    path("projects/<int:project_id>/file/", files.download, name="project-export"),
    path("projects/upload/", files.upload, name="project-upload"),
    path(f"{root.PREFIX}docs", api_reference.show, name="api-reference"),
    path("api/", include(root.patterns())),
]
