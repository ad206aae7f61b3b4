"""Lists, a page at a time. A cursor is an id, so nothing is counted and no row is skipped."""

from typing import Annotated, Any, Generic, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Schema

from console.api.shapes import Shape, rows_after
from console.lists import Filters
from scheduling.shapes import Invalid, Problem, suggestion

S = TypeVar("S", bound=Shape)
Id = Annotated[int, Field(ge=0, lt=2**63)]


class Place(Schema):
    cursor: Id | None = Field(None, description="The `next` of the page before.")
    limit: int = Field(100, ge=1, le=1_000)


class Page(Schema, Generic[S]):
    items: list[S]
    next: int | None = Field(description="Null on the last page.")


Paging = Query[Place]


def page_of(shape: type[Shape], rows: QuerySet[Any], place: Place) -> dict[str, Any]:
    return as_page(rows_after(shape.ready(rows), place.cursor, place.limit + 1), place)


def as_page(found: list[Any], place: Place) -> dict[str, Any]:
    """`found` holds one more than the limit if another page follows."""
    items = found[: place.limit]
    return {"items": items, "next": items[-1].pk if len(found) > place.limit else None}


def one_of(shape: type[Shape], rows: QuerySet[Any], pk: int) -> Any:
    return get_object_or_404(shape.ready(rows), pk=pk)


def filtered(request: HttpRequest, rows: QuerySet[Any], kind: type[Filters], *own: str) -> Any:
    """By the filters of the list's page. `own` are the view's other parameters."""
    known = {*kind.base_filters, *Place.model_fields, *own}
    filters = kind(request.GET, rows, request=request)
    problems = [
        *(Problem((name,), str(errors[0])) for name, errors in filters.errors.items()),
        *(
            Problem((name,), f"There is no such filter.{suggestion(name, known)}")
            for name in request.GET.keys() - known
        ),
    ]
    if problems:
        raise Invalid(*problems)
    return filters.qs


def filtering(kind: type[Filters]) -> dict[str, Any]:
    """Describes what `filtered` takes."""
    return {"parameters": [_parameter(name, each) for name, each in kind.base_filters.items()]}


def _parameter(name: str, given: Any) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": "string"}
    if choices := given.extra.get("choices"):
        schema["enum"] = [value for value, _ in choices]
    elif name in ("since", "until"):
        schema["format"] = "date"
    elif name != "q":
        schema = {"type": "integer", "description": "Its id."}
    return {"name": name, "in": "query", "description": str(given.label), "schema": schema}
