from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from console.forms.slots import Slot

if TYPE_CHECKING:
    from console.forms.form import SpecForm

# Labels by value.
Choices = Mapping[str, str]


class Field:
    """A view of the inputs at and below one dotted name. All state is in the form."""

    template: ClassVar[str]

    def __init__(self, form: "SpecForm[Any]", name: str, slot: Slot) -> None:
        self.form, self.name, self.slot = form, name, slot

    def fill(self, data: Any) -> None:
        """Sets the inputs from plain data; None leaves them blank."""
        raise NotImplementedError

    def fill_item(self, data: Any) -> None:
        """As `fill`, for an item of a list or mapping, where None is a value."""
        self.fill(data)

    def read_item(self) -> Any:
        data = self.read()
        return "" if data is None else data

    def read(self) -> Any:
        """The inputs as plain data, or None for a key that is left out."""
        raise NotImplementedError

    def parts(self) -> Mapping[str | int, "Field"]:
        """The fields that `read` reads, by their key or index in what it returns."""
        return {}

    def edit(self, verb: str, argument: str) -> None:
        """Changes the field's shape, as one of its buttons asks."""

    @property
    def children(self) -> list["Field"]:
        return list(self.parts().values())

    @property
    def id(self) -> str:
        return f"field-{self.name}"

    @property
    def errors(self) -> list[str]:
        return self.form.errors.get(self.name, [])

    @property
    def texts(self) -> list[str]:
        return self.form.inputs.get(self.name, [])

    @property
    def placeholder(self) -> str:
        return self.slot.hint.placeholder

    @property
    def folded(self) -> bool:
        hint = self.slot.hint
        return hint.advanced or bool(hint.heading) or self.name in self.form.folded

    @property
    def on_change(self) -> str:
        return self.form.on_change(self.name)

    @property
    def saved_name(self) -> str:
        """For a row that others refer to by a name which may be edited."""
        return "".join(self.own("saved"))

    @property
    def holds_errors(self) -> bool:
        return any(f"{name}.".startswith(f"{self.name}.") for name in self.form.errors)

    @property
    def needs_showing(self) -> bool:
        """Whether folding it away would hide a problem, or a value other than its default."""
        untouched = self.form.blank().field(self.name, self.slot)
        untouched.fill(self.slot.default)
        return self.holds_errors or self.read() != untouched.read()

    def below(self, part: str) -> str:
        return f"{self.name}.{part}" if self.name else part

    def own(self, part: str) -> list[str]:
        """An input that belongs to the form and not to the spec, such as the order of rows."""
        return self.form.inputs.get(self.below(f"~{part}"), [])

    def set_own(self, part: str, texts: list[str]) -> None:
        self.form.inputs[self.below(f"~{part}")] = texts
