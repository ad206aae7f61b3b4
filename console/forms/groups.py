"""Fields that hold a spec."""

from dataclasses import dataclass
from typing import Any

from console.forms.field import Choices, Field
from console.forms.slots import Slot, humanise, kind_of, slots_of
from scheduling.shapes import Spec
from scheduling.specs.headings import Heading


@dataclass
class Alternatives:
    """A spec's `OneOf`: radio buttons, each with its own fields."""

    template = "forms/alternatives.html"

    name: str
    title: str
    chosen: str
    options: dict[str, list[Field]]


@dataclass
class Fold:
    """Fields that are put away together. Those with no heading go under "More"."""

    heading: str
    fields: list[Field]

    @property
    def is_open(self) -> bool:
        return any(field.needs_showing for field in self.fields)


class Group(Field):
    template = "forms/group.html"

    @property
    def spec(self) -> type[Spec]:
        return self.slot.specs[0]

    @property
    def slots(self) -> dict[str, Slot]:
        slots = slots_of(self.spec)
        return slots if self.name else {key: slots[key] for key in (*self.form.first, *slots)}

    @property
    def optional_group(self) -> bool:
        """Its title then stands beside the box that switches it on."""
        return self.slot.nullable

    @property
    def present(self) -> bool:
        return not self.slot.nullable or "true" in self.own("present")

    @property
    def extra(self) -> str:
        return self.form.extras.get(self.spec, "")

    @property
    def presets(self) -> dict[str, dict[str, Any]]:
        return dict(getattr(self.spec, "presets", {}))

    def edit(self, verb: str, argument: str) -> None:
        if verb == "preset" and argument in self.presets:
            # A preset cannot know what this project's menus offer.
            menus = {
                key: field.read()
                for key, field in self._fields().items()
                if self.form.choices_for(field.name) is not None
            }
            self.fill(self.presets[argument] | menus)

    def fill(self, data: Any) -> None:
        self.set_own("present", [] if data is None else ["true"])
        data = data or {}
        for key, field in self._fields().items():
            field.fill(data.get(key, field.slot.default))
        for index, one_of in enumerate(self.spec.alternatives):
            used = [label for label, keys in one_of.options.items() if data.keys() & set(keys)]
            unset = [label for label, keys in one_of.options.items() if not keys]
            self.set_own(str(index), used[:1] or unset[:1])

    def read(self) -> Any:
        if not self.present:
            return None
        values = {key: field.read() for key, field in self.parts().items()}
        return {key: value for key, value in values.items() if value is not None}

    def parts(self) -> dict[str | int, Field]:
        unchosen: set[str] = set()
        for index, one_of in enumerate(self.spec.alternatives):
            chosen = one_of.options[self._chosen(index)]
            unchosen |= {key for keys in one_of.options.values() for key in keys} - set(chosen)
        return {key: field for key, field in self._fields().items() if key not in unchosen}

    @property
    def plain(self) -> list[Field | Alternatives]:
        """In the spec's order, each set of alternatives standing where its first field would."""
        fields = self._fields()
        shown: dict[object, Field | Alternatives] = {}
        for key, field in fields.items():
            if (index := self._one_of(key)) is not None:
                shown[index] = self._alternatives(index, fields)
            elif not field.folded:
                shown[key] = field
        return list(shown.values())

    @property
    def advanced(self) -> list[Field]:
        fields = self._fields().items()
        return [f for key, f in fields if f.folded and self._one_of(key) is None]

    @property
    def folds(self) -> list[Fold]:
        folds = {heading: Fold(heading, []) for heading in (*Heading, "")}
        for field in self.advanced:
            # A part of a form, such as one of many rows, has room for only one fold.
            folds["" if self.name else field.slot.hint.heading].fields.append(field)
        return [fold for fold in folds.values() if fold.fields]

    @property
    def advanced_open(self) -> bool:
        return any(fold.is_open for fold in self.folds)

    def _fields(self) -> dict[str, Field]:
        return {
            key: self.form.field(
                # Choosing an alternative already says that its group is wanted.
                self.below(key),
                slot.demanded() if self._one_of(key) is not None else slot,
            )
            for key, slot in self.slots.items()
            if self.below(key) not in self.form.fixed
        }

    def _one_of(self, key: str) -> int | None:
        for index, one_of in enumerate(self.spec.alternatives):
            if any(key in keys for keys in one_of.options.values()):
                return index
        return None

    def _chosen(self, index: int) -> str:
        labels = self.spec.alternatives[index].options
        return next(label for label in (*self.own(str(index)), *labels) if label in labels)

    def _alternatives(self, index: int, fields: dict[str, Field]) -> Alternatives:
        one_of, chosen = self.spec.alternatives[index], self._chosen(index)
        # A field that several alternatives share is drawn once, under the chosen one.
        drawn: set[str] = set()
        options: dict[str, list[Field]] = {label: [] for label in one_of.options}
        for label in (chosen, *one_of.options):
            options[label] += [fields[key] for key in one_of.options[label] if key not in drawn]
            drawn.update(one_of.options[label])
        return Alternatives(self.below(f"~{index}"), one_of.title, chosen, options)


class Kinds(Group):
    """One of several specs, told apart by `kind`."""

    template = "forms/kinds.html"

    @property
    def specs(self) -> dict[str, type[Spec]]:
        return {kind_of(spec): spec for spec in self.slot.specs}

    @property
    def kind(self) -> str:
        """The kind whose fields are in the form; its menu may be ahead by one edit."""
        return next(kind for kind in (*self.own("kind"), *self.specs) if kind in self.specs)

    @property
    def spec(self) -> type[Spec]:
        return self.specs[self.kind]

    @property
    def slots(self) -> dict[str, Slot]:
        return {key: slot for key, slot in super().slots.items() if key != "kind"}

    @property
    def options(self) -> Choices:
        return {kind: getattr(spec, "label", humanise(kind)) for kind, spec in self.specs.items()}

    def fill(self, data: Any) -> None:
        self.set_own("kind", [data["kind"]] if data else [])
        super().fill(data)

    def read(self) -> Any:
        data = super().read()
        return None if data is None else {"kind": self.kind, **data}

    def edit(self, verb: str, argument: str) -> None:
        super().edit(verb, argument)
        wanted = self.form.inputs.get(self.below("kind"), [""])[-1]
        if verb == "kind" and wanted in self.specs:
            before, after = self.slots, slots_of(self.specs[wanted])
            alike = {key for key in before.keys() & after if before[key].types == after[key].types}
            kept = {key: value for key, value in (self.read() or {}).items() if key in alike}
            self.fill({**kept, "kind": wanted})
