from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from scheduling.recurrence.frame import Frame
from scheduling.recurrence.stretches import Stretch
from scheduling.recurrence.units import LATEST, YEAR
from scheduling.shapes import Problem, Spec

# The calendar's rarest pattern, 29 February on a given weekday, can be 40 years apart.
SEARCH_YEARS = 50

Presets = Mapping[str, Mapping[str, Any]]


class Trigger(Spec):
    """One way of saying when."""

    label: ClassVar[str]
    presets: ClassVar[Presets]
    foreseeable: ClassVar[bool] = True

    if TYPE_CHECKING:
        kind: Any

    @abstractmethod
    def describe(self) -> str:
        """Plain words, short enough for a table cell."""

    @abstractmethod
    def stretches(self, frame: Frame, first: int, last: int) -> Iterator[Stretch]:
        """Its times from `first` to `last`, in order. The caller trims any spare at either end."""

    def begins(self, frame: Frame) -> int | None:
        """The instant before which it has no times, if it names one itself."""
        return None

    def search_years(self) -> int:
        """How long it may go without a time before it is taken to have no more."""
        return SEARCH_YEARS

    def horizon(self, frame: Frame, first: int) -> int:
        begins = self.begins(frame)
        start = first if begins is None else max(first, begins)
        return min(start + self.search_years() * YEAR, LATEST)

    def why_moved(self, frame: Frame, day: int) -> str:
        """A sentence, if the times of `day` were moved there from another."""
        return ""

    def why_never(self, frame: Frame) -> Problem:
        """The likely cause, once a search has found no time at all."""
        return Problem((), "This never fires.")

    def sole_role(self) -> str | None:
        """Words for what it is, if a schedule can hold only one such."""
        return None


class Unforeseeable(Trigger):
    """A trigger whose times depend on what happens. The engine supplies them."""

    foreseeable = False

    def stretches(self, frame: Frame, first: int, last: int) -> Iterator[Stretch]:
        return iter(())

    def sole_role(self) -> str:
        return f"{self.kind} trigger"
