"""A project's file as a whole: its own keys, and its sections."""

from dataclasses import dataclass
from typing import Any

from scheduling import clock
from scheduling.files.problems import Problems
from scheduling.files.sections import SECTIONS
from scheduling.files.toggles import ENABLED, export_toggles, read_toggle
from scheduling.models import Project
from scheduling.shapes import Invalid, Problem, suggestion
from scheduling.specs import ProjectSpec

# The file's key for the project's name.
PROJECT = "project"
_OWN_KEYS = ProjectSpec.model_fields.keys() - {"name"}


@dataclass(frozen=True)
class ProjectFile:
    project: ProjectSpec
    enabled: bool | None
    # What each section has read, by its key.
    wishes: dict[str, Any]

    @classmethod
    def parse(cls, data: object) -> "ProjectFile":
        """Raises `Invalid` with all that is wrong, as far as can be told without the database."""
        if not isinstance(data, dict):
            raise Invalid.at(message="Expected a project's definitions, such as “project: NAME”.")
        known = {PROJECT, ENABLED, *_OWN_KEYS, *(section.key for section in SECTIONS)}
        wishes = {}
        with Problems() as problems:
            for key in [key for key in data if key not in known]:
                with problems.under(key):
                    raise Invalid.at(message=f"There is no such key here.{suggestion(key, known)}")
            with problems.under():
                project = _read_project(data)
            with problems.under():
                enabled = read_toggle(data)
            for section in SECTIONS:
                with problems.under(section.key):
                    wishes[section.key] = section.read(data.get(section.key))
        return cls(project, enabled, wishes)


def export(project: Project) -> dict[str, Any]:
    """Plain data that changes nothing when it is applied."""
    now, own = clock.now(), project.spec.dump()
    [toggle] = export_toggles([project], now)
    sections = {section.key: section.export(project, now) for section in SECTIONS}
    filled = {key: content for key, content in sections.items() if content}
    return {PROJECT: own.pop("name"), **own, **toggle, **filled}


def _read_project(data: dict[str, Any]) -> ProjectSpec:
    try:
        own = {key: data[key] for key in _OWN_KEYS & data.keys()}
        return ProjectSpec.parse({"name": data.get(PROJECT), **own})
    except Invalid as error:
        raise Invalid(
            *(Problem((PROJECT,), p.message) if p.path == ("name",) else p for p in error.problems)
        ) from None
