"""Reads a request's body as a file is read, and refuses it in the specs' own words."""

from typing import Any, get_args

from django.http import HttpRequest
from ninja.errors import HttpError, ValidationErrorContext
from ninja.parser import Parser

from console.api.errors import too_large
from scheduling.files.document import Document
from scheduling.shapes import Invalid, Problem, Spec


def content_of(request: HttpRequest, limit: int) -> bytes:
    """For a body that may pass Django's own limit."""
    if len(content := request.read(limit + 1)) > limit:
        raise too_large(limit)
    return content


def document_of(content: bytes, name: str = "body.json") -> Document:
    try:
        return Document.decode(name, content)
    except Invalid as error:
        raise HttpError(400, str(error)) from None


def takes(*media_types: str, schema: dict[str, Any] | None = None) -> dict[str, Any]:
    """Describes a body that the view reads for itself."""
    content = {each: {"schema": schema or {"type": "string"}} for each in media_types}
    return {"requestBody": {"required": True, "content": content}}


class BodyParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        return document_of(request.body).data


def refusal(contexts: list[ValidationErrorContext[Any]], request: HttpRequest) -> Invalid:
    problems = []
    for context in contexts:
        if context.model.__ninja_param_source__ == "body":
            [field] = context.model.model_fields.values()
            spec: type[Spec] = (get_args(field.annotation) or [field.annotation])[0]
            spec.parse(document_of(request.body).data if request.body else None)
        details = context.pydantic_validation_error.errors()
        problems += [Problem(each["loc"][-1:], f"{each['msg']}.") for each in details]
    return Invalid(*problems)
