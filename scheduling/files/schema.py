"""The JSON Schema of a project's file, for editors and linters. It is derived from the specs.

It knows keys and shapes. Only applying knows whether the values make sense together.
"""

from functools import cache
from typing import Any

from pydantic.json_schema import models_json_schema

from scheduling.files.project_file import PROJECT
from scheduling.files.sections import SECTIONS, groups, maintenance
from scheduling.files.sections.named import NamedSection
from scheduling.files.toggles import ENABLED
from scheduling.shapes import Spec
from scheduling.specs import ProjectSpec
from scheduling.specs.environment import EnvironmentSpec
from scheduling.specs.queues import QueueSpec

Schema = dict[str, Any]

_SCALAR = {"type": ["string", "number", "boolean", "null"]}
_TOGGLE = {ENABLED: {"type": "boolean", "description": "Left out, a pause stays as it is."}}


@cache
def file_schema() -> Schema:
    named = [section for section in SECTIONS if isinstance(section, NamedSection)]
    entries: dict[str, type[Spec]] = {
        groups.AgentGroups.key: groups.Entry,
        maintenance.Maintenance.key: maintenance.Entry,
        "queues": QueueSpec,
        **{section.key: section.spec for section in named},
    }
    specs: list[type[Spec]] = [ProjectSpec, EnvironmentSpec, *entries.values()]
    links, top = models_json_schema([(spec, "validation") for spec in specs])
    shapes = {name: _as_in_a_file(shape) for name, shape in top["$defs"].items()}

    def keys_of(spec: type[Spec]) -> tuple[Schema, list[str]]:
        shape = shapes[links[spec, "validation"]["$ref"].rpartition("/")[2]]
        return shape["properties"], [key for key in shape.get("required", ()) if key != "name"]

    toggles = {section.key: _TOGGLE for section in named if section.has_toggle}
    sections = {}
    for key, spec in entries.items():
        keys, required = keys_of(spec)
        sections[key] = _by_name(_mapping(keys | toggles.get(key, {}), required))
    values = {
        "variables": _by_name(_SCALAR),
        "secrets": _by_name(_mapping({"from_env": _SCALAR})),
        "connections": _by_name(_mapping({"from_env": _SCALAR, "url": _SCALAR})),
    }
    environment = {key: keys_of(EnvironmentSpec)[0][key] for key in ("deploy", "agent_group")}
    sections["environments"] = _by_name(_mapping(environment | values))
    own = dict(keys_of(ProjectSpec)[0])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A Rota project",
        **_mapping({PROJECT: own.pop("name"), **own, **_TOGGLE, **values, **sections}, [PROJECT]),
        "$defs": shapes,
    }


def _mapping(keys: Schema, required: list[str] | None = None) -> Schema:
    shape = {"properties": keys, "required": required or [], "additionalProperties": False}
    return {"type": "object" if required else ["object", "null"], **shape}


def _by_name(entry: Schema) -> Schema:
    return {"type": ["object", "null"], "additionalProperties": entry}


def _as_in_a_file(shape: Any) -> Any:
    """An editor types `5` and `true` itself, where Rota reads text and lets the spec decide.

    And one item may stand for a list of one, in most lists of plain values.
    """
    if isinstance(shape, list):
        return [_as_in_a_file(each) for each in shape]
    if not isinstance(shape, dict):
        return shape
    shape = {key: _as_in_a_file(each) for key, each in shape.items()}
    if shape.get("type") == "string" and not shape.keys() & {"enum", "const"}:
        shape["type"] = ["string", "number", "boolean"]
        shape.pop("format", None)
    elif shape.get("type") == "array" and "type" in shape.get("items", {}):
        shape["type"] = ["array", "string", "number"]
    return shape
