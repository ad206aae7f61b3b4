"""Agent groups. All projects share them, so an entry changes only the keys that it states."""

from datetime import datetime
from typing import Any

from pydantic import Field

from scheduling.actions.change import Change
from scheduling.actions.groups import put_group
from scheduling.actions.references import References
from scheduling.files.problems import named_specs
from scheduling.files.sections.base import Section
from scheduling.models import AgentGroup, Project
from scheduling.releases.proposals import environments_used_by
from scheduling.shapes import Invalid
from scheduling.specs.groups import BUILT_IN_GROUP, GroupSettings, GroupSpec


class Entry(GroupSettings):
    granted: bool = Field(False, description="To this project. Creates the group if need be.")


class AgentGroups(Section[list[Entry]]):
    key = "agent_groups"

    def read(self, data: object) -> list[Entry]:
        return named_specs(Entry, data)

    def disturbs(self, project: Project, wish: list[Entry]) -> bool:
        return not all(_holds(entry, project) for entry in wish)

    def apply(self, change: Change, project: Project, wish: list[Entry]) -> None:
        for entry in [entry for entry in wish if not _holds(entry, project)]:
            row = AgentGroup.objects.filter(name=entry.name).first()
            with Invalid.under(self.key, entry.name):
                if row is None and not (entry.granted or entry.all_projects):
                    References(AgentGroup.objects.all()).get(entry.name)
                saved = row.spec if row else GroupSpec(name=entry.name)
                put_group(change, row or AgentGroup(), _merged(saved, entry, project))

    def prune(self, change: Change, project: Project, wish: list[Entry]) -> None:
        """Groups and grants stay as they are."""

    def export(self, project: Project, now: datetime) -> object:
        granted = set(project.agent_groups.values_list("pk", flat=True))
        used = granted | {each.agent_group_id for each in environments_used_by(project)}
        used |= set(project.jobs.values_list("plan__agent_group", flat=True))
        entries: dict[str, dict[str, Any]] = {}
        for group in AgentGroup.objects.order_by("name"):
            if group.name == BUILT_IN_GROUP:  # the rest of it belongs to this installation
                if group.reserved_slots:
                    entries[group.name] = {"reserved_slots": group.reserved_slots}
            elif group.pk in used:
                entry = Entry.take(group.spec, granted=group.pk in granted)
                entries[group.name] = {k: v for k, v in entry.dump().items() if k != "name"}
        return entries


def _holds(entry: Entry, project: Project) -> bool:
    row = AgentGroup.objects.filter(name=entry.name).first()
    return row is not None and _merged(saved := row.spec, entry, project) == saved


def _merged(saved: GroupSpec, entry: Entry, project: Project) -> GroupSpec:
    stated = {key: getattr(entry, key) for key in entry.model_fields_set}
    if "timezone" in stated:
        stated.setdefault("agents_timezone", False)
    if (granted := stated.pop("granted", None)) not in (None, project.name in saved.projects):
        others = [name for name in saved.projects if name != project.name]
        stated["projects"] = (*others, project.name) if granted else tuple(others)
    return GroupSpec.take(saved, **stated)
