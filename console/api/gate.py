"""Who is calling, and whether they may: by the rules of the pages that an endpoint mirrors."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from django.http import HttpRequest
from ninja import Router
from ninja.errors import HttpError
from ninja.security import HttpBearer

from console.access.editors import EDITORS
from console.access.rules import rule_for
from console.api.errors import Failure
from scheduling.actions.tokens import actor_of, use_token
from scheduling.actions.versions import Version
from scheduling.models import Token

View = TypeVar("View", bound=Callable[..., Any])

# The routes of the pages that have a counterpart here.
MIRRORED: set[str] = set()
_IF_MATCH = {
    "name": "If-Match",
    "in": "header",
    "required": True,
    "description": "The ETag that came with it, or * to overwrite whatever is there.",
    "schema": {"type": "string", "examples": ["*"]},
}


class Bearer(HttpBearer):
    """Decides before the body is read."""

    def __init__(self, page: str, editor: str) -> None:
        super().__init__()
        self._page, self._editor = page, editor

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        if (found := use_token(Token.Kind.API, token)) is None:
            return None
        assert request.resolver_match
        by, route = actor_of(found), request.resolver_match.kwargs
        rule_for(self._page).enforce(by, route, {})
        if self._editor and request.method == "GET":
            vars(request)["etag"] = f'"{EDITORS[self._editor](route).now().number}"'
        elif self._editor:
            by = replace(by, expects=_expected(request, EDITORS[self._editor](route)))
        # Where `actor(request)` looks, so that the lists' filters serve here too.
        vars(request).update(user=found.user, _actor=by)
        return found


class Noun:
    def __init__(self, title: str) -> None:
        self.router = Router(tags=[title])

    def __call__(
        self, line: str, pages: str, gives: Any = None, *, etag: str = "", **extra: Any
    ) -> Callable[[View], View]:
        """`line` is a method and a path, and may end with the status of success.

        It follows the rule of the first of `pages`, and with no pages needs no token. A PUT in
        the place of an editor needs If-Match, which a GET hands out if `etag` names that editor.
        `extra` is added to its part of the OpenAPI document.
        """
        method, path, *status = line.split()
        MIRRORED.update(pages.split())
        page = pages.partition(" ")[0]
        editor = page if method == "PUT" and page in EDITORS else ""
        if editor:
            extra["parameters"] = [_IF_MATCH]
        success = int(status[0]) if status else 200 if gives else 204
        extra["responses"] = {"default": _FAILURE, **extra.get("responses", {})}
        return self.router.api_operation(
            [method],
            re.sub(r"\{(pk|\w+_id|number)\}", r"{id:\1}", path),
            auth=Bearer(page, editor or etag) if page else None,
            response={success: gives},
            openapi_extra=extra,
        )


_FAILURE = {
    "description": "A failure",
    "content": {
        "application/json": {"schema": {"$ref": f"#/components/schemas/{Failure.__name__}"}}
    },
}


def token_of(request: HttpRequest) -> Token:
    token: Token = vars(request)["auth"]
    return token


def _expected(request: HttpRequest, version: Version) -> Version | None:
    given = request.headers.get("If-Match", "")
    if not given:
        raise HttpError(428, "Send If-Match with the ETag that you read, or with * to overwrite.")
    if given == "*":
        return None
    # A proxy that compresses marks the tag as weak.
    if not (tag := re.fullmatch(r'(?:W/)?"?([0-9]{1,18})"?', given)):
        raise HttpError(400, 'If-Match is malformed. It takes one ETag of ours, such as "7", or *.')
    return replace(version, number=int(tag[1]))
