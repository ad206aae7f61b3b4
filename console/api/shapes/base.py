"""What all shapes have in common."""

from typing import Any, ClassVar

from django.db.models import Exists, Model, OuterRef, QuerySet
from ninja import Field, Schema

from scheduling import clock, models
from scheduling.models import Pause

SHAPES: dict[type[Model], type["Shape"]] = {}
_NEWEST_FIRST = (models.Run, models.AuditEntry, models.Task, Pause, models.Release)


def rows_after(rows: QuerySet[Any], cursor: int | None, count: int) -> list[Any]:
    order, beyond = ("-pk", "pk__lt") if rows.model in _NEWEST_FIRST else ("pk", "pk__gt")
    if cursor is not None:
        rows = rows.filter(**{beyond: cursor})
    return list(rows.order_by(order)[:count])


def at(path: str) -> Any:
    """A field of a linked row. Null where there is no such row."""
    return Field(None, validation_alias=path)


class Shape(Schema):
    model: ClassVar[type[Model]]
    # Fetched for a whole page at once, and not joined: see `console.tables.runs.RunTable`.
    links: ClassVar[tuple[str, ...]] = ()

    id: int

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        if "model" in vars(cls):
            SHAPES[cls.model] = cls

    @classmethod
    def ready(cls, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows.prefetch_related(*cls.links)


class Defined(Shape):
    name: str
    description: str
    definition: dict[str, Any] = Field(description="As PUT takes it.")

    @staticmethod
    def resolve_definition(row: Any) -> Any:
        return row.spec.dump()


class Switched(Defined):
    enabled: bool = Field(description="Its own toggle. A wider pause may still hold it.")

    @classmethod
    def ready(cls, rows: QuerySet[Any]) -> QuerySet[Any]:
        own = Pause.objects.active(clock.now()).filter(
            scope=rows.model.scope, target_id=OuterRef("pk")
        )
        switched: QuerySet[Any] = super().ready(rows).annotate(enabled=~Exists(own))
        return switched


class InProject(Shape):
    links: ClassVar[tuple[str, ...]] = ("project",)

    project_id: int | None
    project: str | None = at("project.name")
