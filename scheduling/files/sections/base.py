from abc import ABC, abstractmethod
from collections.abc import Mapping
from datetime import datetime
from typing import Any, ClassVar, Generic, TypeVar

from scheduling.actions.change import Change
from scheduling.models import Project

Wish = TypeVar("Wish")


class Section(ABC, Generic[Wish]):
    """One top-level key of a project's file.

    What `apply` and `prune` audit is what the user is told. Problems are placed from the file's
    top, except in `read`, where they are placed within the section.
    """

    key: ClassVar[str]

    @abstractmethod
    def read(self, data: object) -> Wish:
        """Validates without the database. `data` is None where the file lacks the key."""

    def prepare(self, project: Project, wishes: Mapping[str, Any]) -> Wish:
        """Its wish, without the parts that `apply` would leave alone, where there may be many.

        It is called before the lock, with all sections' wishes, and does what computing it can.
        The project may be an unsaved one.
        """
        wish: Wish = wishes[self.key]
        return wish

    @abstractmethod
    def disturbs(self, project: Project, wish: Wish) -> bool:
        """Whether `apply` may change the times, pauses or runs of saved jobs, or write any other
        row that the engine writes. If no section does, runs start while the file is applied.

        Other edits are locked out by now. The project may be an unsaved one.
        """

    def pruning_disturbs(self, project: Project, wish: Wish) -> bool:
        """Likewise for `prune`, of a saved project."""
        return False

    @abstractmethod
    def apply(self, change: Change, project: Project, wish: Wish) -> None:
        """Creates and changes. Deletes nothing."""

    @abstractmethod
    def prune(self, change: Change, project: Project, wish: Wish) -> None:
        """Deletes what the file leaves out."""

    @abstractmethod
    def export(self, project: Project, now: datetime) -> object:
        """Plain data that `read` takes back. An empty section is left out of the file."""
