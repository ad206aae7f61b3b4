from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, ClassVar, Self, TypeVar, cast

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import CoreSchema, core_schema

from scheduling.shapes.errors import Invalid, problems_of
from scheduling.shapes.memo import answers, remembered


@dataclass(frozen=True, eq=False)
class Hint:
    """How a form shows a field, where its type does not say. Goes in `Annotated`."""

    widget: str = ""
    labels: Mapping[Any, str] | None = None
    placeholder: str = ""
    advanced: bool = False
    # Folds it away like `advanced`, with the other fields that have this heading.
    heading: str = ""


@dataclass(frozen=True)
class OneOf:
    """Sets of fields that exclude each other, by the label a form gives each set."""

    title: str
    options: Mapping[str, tuple[str, ...]]


class _Nothing(dict[Any, Any]):
    def __hash__(self) -> int:  # type: ignore[override]
        return 0

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ()  # a worker that unpickles it must not have to import Rota

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> CoreSchema:
        return core_schema.dict_schema()  # to write it in a JSON Schema


# For a default, in place of {}: pydantic makes a deep copy of any that it cannot hash.
NOTHING = _Nothing()
# The context in which a text is read that was checked when it was saved.
STORED = "stored"


class Spec(BaseModel):
    """A definition. Files and forms hand it text, and it does the typing."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        serialize_by_alias=True,
        defer_build=True,
    )

    alternatives: ClassVar[tuple[OneOf, ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        if isinstance(data, dict) and None in data.values():
            return {key: value for key, value in data.items() if value is not None}
        return data

    @classmethod
    def parse(cls, data: object) -> Self:
        """Raises `Invalid`, with each problem's place in `data`."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise Invalid(*problems_of(error, data, cls)) from None
        except UnicodeEncodeError:  # pydantic cannot carry a message that quotes half a character
            raise Invalid.at(message="Some of the text is not valid Unicode.") from None

    @classmethod
    def take(cls, other: "Spec", leave: Collection[str] = (), **changes: Any) -> Self:
        """Builds one from the fields that it shares with `other`, which is already valid."""
        shared = _shared_fields(cls, type(other)).difference(leave)
        values = {name: getattr(other, name) for name in shared} | changes
        return cast(Self, cls.model_construct(**values))

    def dump(self) -> dict[str, Any]:
        """The shortest plain data that parses back to this."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def to_json(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


S = TypeVar("S", bound=Spec)


def stored(kind: type[S], text: str) -> S:
    """The spec that `to_json` wrote. Specs are immutable, so equal texts share one."""
    if (known := answers.get()) is None:
        return cast(S, _parse(kind, text))
    if (spec := known.get((kind, text))) is None:
        spec = known[kind, text] = _parse(kind, text)
    return cast(S, spec)


@remembered
def text_of(spec: Spec) -> str:
    """As `to_json`. While `remembering`, `stored` need not parse it."""
    text = spec.to_json()
    if (known := answers.get()) is not None:
        known.setdefault((type(spec), text), spec)
    return text


@remembered
def part_of(spec: Spec, kind: type[S]) -> S:
    """As `take`. While `remembering`, equal parts are one object, and share their answers."""
    part = kind.take(spec)
    return part if answers.get() is None else stored(kind, text_of(part))


@remembered
def varied(spec: S, field: str, value: Hashable) -> S:
    return spec if getattr(spec, field) == value else spec.model_copy(update={field: value})


@cache
def _shared_fields(one: type[Spec], other: type[Spec]) -> frozenset[str]:
    return frozenset(one.model_fields.keys() & other.model_fields.keys())


@lru_cache(maxsize=2_048)
def _parse(kind: type[Spec], text: str) -> Spec:
    return kind.model_validate_json(text, context=STORED)
