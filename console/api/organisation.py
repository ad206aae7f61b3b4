from typing import Any

from django.http import HttpRequest

from console.api import shapes
from console.api.gate import Noun
from console.api.paging import Id, Page, Paging, filtered, filtering, page_of
from console.pages.requests import actor
from console.tables.audit import AuditFilters
from scheduling.actions import zones
from scheduling.models import AuditEntry
from scheduling.specs.zones import ZonesSpec

endpoint = Noun("Audit and settings")


@endpoint("GET /audit", "audit audit-entry", Page[shapes.AuditEntry], **filtering(AuditFilters))
def list_audit(
    request: HttpRequest,
    place: Paging,
    target_kind: str | None = None,
    target_id: Id | None = None,
) -> Any:
    own = {"target_kind": target_kind, "target_id": target_id}
    rows = AuditEntry.objects.filter(**{key: own[key] for key in own if own[key] is not None})
    rows = filtered(request, actor(request).visible(rows), AuditFilters, *own)
    return page_of(shapes.AuditEntry, rows, place)


@endpoint("GET /settings", "settings", ZonesSpec, etag="settings")
def get_settings(request: HttpRequest) -> Any:
    return zones.current_zones()


@endpoint("PUT /settings", "settings", dict[str, int])
def change_settings(request: HttpRequest, spec: ZonesSpec) -> Any:
    """Says how many jobs were `replanned`."""
    return {"replanned": zones.save_zones(spec, by=actor(request))}
