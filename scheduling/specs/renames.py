"""Carries new names into the plain data of whatever refers to the old ones."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Data = dict[str, Any]


@dataclass(frozen=True)
class Renames:
    """Of one operation's parts: each new name by its old one."""

    steps: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)
    profiles: Mapping[str, str] = field(default_factory=dict)

    def in_profiles(self, profiles: Mapping[str, Data]) -> dict[str, Data]:
        return {name: self._in_profile(profile) for name, profile in profiles.items()}

    def in_request(self, request: Data) -> Data:
        """Of a job, or of a step that runs the operation."""
        values = _rekeyed(request.get("values", {}), self.settings)
        return _replaced(request, self.profiles, "profile") | {"values": values}

    def in_parent(self, parent: Data, old_name: str, new_name: str) -> Data:
        """Of another operation, whose steps may run this one."""

        def followed(step: Data) -> Data:
            runs_it = step["kind"] == "operation" and step["operation"] == old_name
            return self.in_request(step) | {"operation": new_name} if runs_it else step

        for profile in parent.get("profiles", {}).values():
            for added in profile.get("add_steps", ()):
                added["step"] = followed(added["step"])
        return parent | {"steps": list(map(followed, parent["steps"]))}

    def _in_profile(self, profile: Data) -> Data:
        return profile | {
            "settings": _rekeyed(profile.get("settings", {}), self.settings),
            "skip_steps": [self.steps.get(name, name) for name in profile.get("skip_steps", ())],
            "add_steps": [
                _replaced(added, self.steps, "before", "after")
                | {"step": _replaced(added["step"], self.steps, "attach")}
                for added in profile.get("add_steps", ())
            ],
        }


def _rekeyed(values: Data, names: Mapping[str, str]) -> Data:
    return {names.get(name, name): value for name, value in values.items()}


def _replaced(data: Data, names: Mapping[str, str], *keys: str) -> Data:
    return data | {key: names[data[key]] for key in keys if data.get(key) in names}
