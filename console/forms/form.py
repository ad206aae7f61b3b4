from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from datetime import date, datetime
from fnmatch import fnmatchcase
from typing import Any, Generic, Self, TypeVar

from django.http import QueryDict

from console.forms import scalars
from console.forms.field import Choices, Field
from console.forms.groups import Group, Kinds
from console.forms.mappings import Entries
from console.forms.rows import Lines, Rows
from console.forms.slots import Slot, slots_of
from scheduling.actions import Denied
from scheduling.actions.versions import Outdated
from scheduling.shapes import Invalid, Problem, Spec

S = TypeVar("S", bound=Spec)


class SpecForm(Generic[S]):
    """The text in a spec's inputs, and the problems found with it.

    `choices` turns the inputs whose names match a pattern, such as `steps.*.connection`, into
    menus; `suggested` offers values to an input that takes others too. Of the top-level keys,
    `fixed` gives those that the page settles and the form does not show, `first` names those
    that lead the form, and `folded` those that are put away with the advanced ones.
    `dependants` names, for a menu, the input that is cleared and offered afresh when it changes.
    `extras` gives a template to draw below the fields of a spec, wherever that spec appears.
    """

    def __init__(
        self,
        spec: type[S],
        *,
        choices: Mapping[str, Choices] | None = None,
        fixed: Mapping[str, Any] | None = None,
        suggested: Mapping[str, Sequence[str]] | None = None,
        first: Sequence[str] = (),
        folded: Sequence[str] = (),
        dependants: Mapping[str, str] | None = None,
        extras: Mapping[type[Spec], str] | None = None,
    ) -> None:
        self.spec, self.choices, self.fixed = spec, choices or {}, fixed or {}
        self.suggested, self.first, self.folded = suggested or {}, first, folded
        self.dependants, self.extras = dependants or {}, extras or {}
        self.inputs: dict[str, list[str]] = {}
        self.errors: dict[str, list[str]] = {}
        self.clashes: dict[str, list[str]] = {}
        self.is_outdated = False
        self.root = Group(self, "", Slot.of(spec))

    def fill(self, data: Mapping[str, Any]) -> Self:
        self.root.fill(data)
        return self

    def receive(self, posted: QueryDict) -> Self:
        for name, texts in posted.lists():
            self.inputs[name] = [text.replace("\r\n", "\n") for text in texts]
        return self

    def edit(self, request: str) -> None:
        """Follows a button's `data-edit`: a verb, a field's name and perhaps an argument."""
        verb, name, argument = [*request.split(" ", 2), "", ""][:3]
        for field in _walk(self.root):
            if field.name == name:
                return field.edit(verb, argument)
        return None

    def draft(self) -> dict[str, Any]:
        return {**self.root.read(), **self.fixed}

    def data(self) -> dict[str, Any]:
        data = self.draft()
        if self.clashes:
            self.errors |= self.clashes
            raise Invalid()
        return data

    def parse(self) -> S:
        return self.spec.parse(self.data())

    @contextmanager
    def showing_problems(self) -> Iterator[None]:
        """Ends the block at a refusal, and puts each of its problems beside its field."""
        try:
            yield
        except Invalid as error:
            for problem in error.problems:
                self._show(problem)
        except Denied as error:
            self._show(Problem((), str(error)))
        except Outdated as error:
            self.is_outdated = True
            advice = (
                "Open this page afresh to start from their version, or save again to replace it."
            )
            self._show(Problem((), f"{error} {advice}"))

    def _show(self, problem: Problem) -> None:
        field: Field = self.root
        path = problem.path
        while path and (part := field.parts().get(path[0])):
            field, path = part, path[1:]
        rest = Problem(tuple(part for part in path if isinstance(part, str)), problem.message)
        self.errors.setdefault(field.name, []).append(str(rest))

    def blank(self) -> Self:
        form = copy(self)
        form.inputs, form.errors, form.clashes = {}, {}, {}
        form.root = Group(form, "", self.root.slot)
        return form

    def text(self, name: str) -> str:
        return (self.inputs.get(name) or [""])[-1]

    def on_change(self, name: str) -> str:
        """The edit that a change to the input asks for, if any: `show` only draws it afresh."""
        return f"clear {self.dependants[name]}" if name in self.dependants else ""

    def choices_for(self, name: str) -> Choices | None:
        return next((c for pattern, c in self.choices.items() if fnmatchcase(name, pattern)), None)

    def field(self, name: str, slot: Slot) -> Field:
        return _field_type(slot, has_choices=self.choices_for(name) is not None)(self, name, slot)


def _field_type(slot: Slot, *, has_choices: bool) -> type[Field]:
    if len(slot.specs) == len(slot.types):
        return Kinds if "kind" in slots_of(slot.specs[0]) else Group
    if slot.origin in (tuple, list, set, frozenset):
        if has_choices or slot.inner(0, "").labels:
            return scalars.Checkboxes
        # Dates are imported by the thousand, which is too many for a row each.
        return Lines if slot.hint.widget == "lines" or slot.inner(0, "").origin is date else Rows
    if slot.origin in (dict, Mapping):
        return Entries
    if slot.origin is bool:
        return scalars.Select if slot.nullable else scalars.Checkbox
    if has_choices or slot.labels:
        return scalars.Select
    if slot.origin is datetime:
        return scalars.DateTime
    return scalars.Text if slot.origin in scalars.WIDGETS or slot.hint.widget else scalars.Json


def _walk(field: Field) -> Iterator[Field]:
    yield field
    for child in field.children:
        yield from _walk(child)
