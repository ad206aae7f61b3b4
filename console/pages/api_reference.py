"""The API's OpenAPI document as a page. Swagger UI would need inline styles and data: images."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from console.api.root import description

Schema = dict[str, Any]


class Word(NamedTuple):
    text: str
    # Whether it names a shape further down the page.
    is_link: bool = False


def show(request: HttpRequest) -> HttpResponse:
    document, nouns = description(), defaultdict(list)
    for path, methods in document["paths"].items():
        for method, facts in methods.items():
            nouns[facts["tags"][0]].append(_endpoint(method, path, facts))
    shapes = sorted(document["components"]["schemas"].items())
    context = {
        "title": "API reference",
        "description": "Send a token from your account's page as “Authorization: Bearer TOKEN”.",
        "nouns": dict(nouns),
        "shapes": [(name, _fields(shape), _words(shape)) for name, shape in shapes],
    }
    return render(request, "api/reference.html", context)


def _endpoint(method: str, path: str, facts: Schema) -> Schema:
    parameters = [
        _field(each["name"], each["schema"] | each, each.get("required", False))
        | {"place": each["in"]}
        for each in facts["parameters"]
    ]
    status, answer = next(each for each in facts["responses"].items() if each[0] != "default")
    return facts | {
        "method": method.upper(),
        "path": path,
        "fields": parameters,
        "takes": _content(facts.get("requestBody", {})),
        "status": status,
        "gives": _content(answer),
    }


def _content(part: Schema) -> list[tuple[str, list[Word]]]:
    return [
        (kind, _words(each.get("schema", {}))) for kind, each in part.get("content", {}).items()
    ]


def _fields(shape: Schema) -> list[Schema]:
    required = shape.get("required", ())
    return [_field(key, each, key in required) for key, each in shape.get("properties", {}).items()]


def _field(name: str, schema: Schema, required: bool) -> Schema:
    about = schema.get("description", "")
    return {"name": name, "words": _words(schema), "required": required, "description": about}


def _words(schema: Schema) -> list[Word]:
    if "$ref" in schema:
        return [Word(schema["$ref"].rpartition("/")[2], is_link=True)]
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return [word for each in choices for word in (Word("or"), *_words(each))][1:]
    if "enum" in schema or "const" in schema:
        return [Word(" | ".join(map(str, schema.get("enum") or [schema["const"]])))]
    if "items" in schema:
        return [Word("list of"), *_words(schema["items"])]
    if isinstance(each := schema.get("additionalProperties"), dict):
        return [Word("names, each with"), *_words(each)]
    return [Word(str(schema.get("format") or schema.get("type", "")))]
