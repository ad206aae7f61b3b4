"""Listing, reading, creating, changing and deleting, which are alike for the parts of a project."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from console.api.gate import Noun
from console.api.paging import Page, Paging, filtered, filtering, one_of, page_of
from console.api.shapes import SHAPES
from console.lists import Filters
from console.pages.requests import actor
from scheduling.models import Project
from scheduling.models.projects import ProjectPart
from scheduling.specs.named import Named


def project_at(pk: int) -> Project:
    return get_object_or_404(Project.objects, pk=pk)


def shown(row: Any) -> Any:
    """A row that an action has returned, as it now stands."""
    return one_of(SHAPES[type(row)], type(row)._base_manager.all(), row.pk)


def searched(
    request: HttpRequest, rows: QuerySet[Any], filters: type[Filters], name: str | None
) -> Any:
    rows = filtered(request, actor(request).visible(rows), filters, "name")
    return rows if name is None else rows.filter(name=name)


def add_basics(
    endpoint: Noun,
    kind: type[ProjectPart],
    spec_kind: type[Named],
    filters: type[Filters],
    *,
    save: Callable[..., ProjectPart],
    delete: Callable[..., object],
    creating: str = "",
) -> None:
    """`creating` is the page that creates one, where that is not `NOUN-new`."""
    noun, shape = kind.scope.value, SHAPES[kind]
    own = f"/{noun}s/{{pk}}"

    def index(request: HttpRequest, place: Paging, name: str | None = None) -> Any:
        return page_of(shape, searched(request, kind.objects.all(), filters, name), place)

    def get(request: HttpRequest, pk: int) -> Any:
        return one_of(shape, kind.objects.all(), pk)

    def create(request: HttpRequest, project_id: int, spec: Named) -> Any:
        return shown(save(project_at(project_id), spec, by=actor(request)))

    def change(request: HttpRequest, pk: int, spec: Named) -> Any:
        row = get_object_or_404(kind.objects, pk=pk)
        return shown(save(row.project, spec, by=actor(request), **{noun: row}))

    def remove(request: HttpRequest, pk: int) -> None:
        delete(get_object_or_404(kind.objects, pk=pk), by=actor(request))

    create.__annotations__["spec"] = change.__annotations__["spec"] = spec_kind
    index.__name__, get.__name__, remove.__name__ = f"list_{noun}s", f"get_{noun}", f"delete_{noun}"
    create.__name__, change.__name__ = f"create_{noun}", f"change_{noun}"
    page = Page.__class_getitem__(shape)
    endpoint(f"GET /{noun}s", f"{noun}s project-{noun}s", page, **filtering(filters))(index)
    endpoint(f"POST /projects/{{project_id}}/{noun}s 201", creating or f"{noun}-new", shape)(create)
    endpoint(f"GET {own}", noun, shape, etag=f"{noun}-edit")(get)
    endpoint(f"PUT {own}", f"{noun}-edit", shape)(change)
    endpoint(f"DELETE {own}", f"{noun}-delete")(remove)
