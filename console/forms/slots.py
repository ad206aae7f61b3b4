"""What a spec says of each of its fields, in the terms that a form needs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from scheduling.shapes import Hint, Spec


@dataclass(frozen=True)
class Slot:
    """A place for one value. `types` holds the members of its union, less None."""

    types: tuple[Any, ...]
    hint: Hint
    nullable: bool = False
    title: str = ""
    description: str = ""
    required: bool = True
    default: Any = None

    @classmethod
    def of(cls, annotation: Any, metadata: Iterable[object] = (), **facts: Any) -> "Slot":
        types, notes = _unwrap(annotation)
        hints = [vars(note) for note in (*notes, *metadata) if isinstance(note, Hint)]
        return cls(
            types=tuple(kind for kind in types if kind is not NoneType),
            # The field's own hint outranks its type's.
            hint=Hint(**{key: value for hint in hints for key, value in hint.items() if value}),
            nullable=NoneType in types,
            **facts,
        )

    @property
    def origin(self) -> Any:
        """Such as `tuple` for `tuple[int, ...]`; None for a union."""
        return get_origin(self.types[0]) or self.types[0] if len(self.types) == 1 else None

    @property
    def specs(self) -> list[type[Spec]]:
        return [kind for kind in self.types if isinstance(kind, type) and issubclass(kind, Spec)]

    @property
    def labels(self) -> dict[str, str]:
        """Every value that it may take, with its label; empty when they are not known."""
        labels = self.hint.labels or {}
        values = get_args(self.types[0]) if self.origin is Literal else labels
        return {as_text(value): labels.get(value) or humanise(str(value)) for value in values}

    def demanded(self) -> "Slot":
        return replace(self, nullable=False) if self.specs else self

    def inner(self, position: int, title: str) -> "Slot":
        """A list's item, or a mapping's key or value."""
        arguments = get_args(self.types[0])
        handed_down = Hint(labels=self.hint.labels, placeholder=self.hint.placeholder)
        return Slot.of(arguments[position] if arguments else Any, [handed_down], title=title)


@cache
def slots_of(spec: type[Spec]) -> dict[str, Slot]:
    """By the key that files use, with the name and description first."""
    spec.model_rebuild()
    defaults = spec.model_construct().model_dump(mode="json", warnings=False)
    slots = {}
    for name, field in spec.model_fields.items():
        key = field.alias or name
        slots[key] = Slot.of(
            field.annotation,
            field.metadata,
            title=field.title or humanise(key),
            description=field.description or "",
            required=field.is_required(),
            default=defaults.get(key),
        )
    return {key: slots[key] for key in ("name", "description", *slots) if key in slots}


def kind_of(spec: type[Spec]) -> str:
    return next(iter(slots_of(spec)["kind"].labels))


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(value)


def humanise(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _unwrap(annotation: Any) -> tuple[list[Any], list[object]]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        types, notes = _unwrap(arguments[0])
        return types, [*notes, *arguments[1:]]
    if origin in (Union, UnionType):
        members = [_unwrap(argument) for argument in arguments]
        return [t for types, _ in members for t in types], [n for _, ns in members for n in ns]
    return [annotation], []
