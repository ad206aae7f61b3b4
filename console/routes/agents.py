from django.urls import path

from console.pages import agents

urlpatterns = [
    path("agents/", agents.index, name="agents"),
    path("agents/new/", agents.add, name="agent-new"),
    path("agents/<int:pk>/toggle/", agents.toggle, name="agent-toggle"),
    path("agents/<int:pk>/revoke/", agents.revoke, name="agent-revoke"),
    path("agents/<int:pk>/token/", agents.new_token, name="agent-token"),
    path("agents/fleets/new/", agents.add_fleet, name="fleet-new"),
    path("agents/fleets/<int:pk>/", agents.edit_fleet, name="fleet-edit"),
]
