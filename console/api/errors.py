"""One shape for every failure."""

import logging
from collections.abc import Sequence
from http import HTTPStatus

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja.errors import AuthenticationError, HttpError
from pydantic import BaseModel, Field

from scheduling import outage
from scheduling.actions.actor import Denied, Unseen
from scheduling.actions.versions import Outdated
from scheduling.shapes import Invalid, Problem

_log = logging.getLogger("rota.api")
_CODES = {
    400: "malformed",
    401: "unauthenticated",
    403: "denied",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    412: "outdated",
    413: "too_large",
    422: "invalid",
    428: "version_required",
    500: "fault",
    503: "unavailable",
}


class Fault(BaseModel):
    path: list[str | int] = Field(description="Where in the input. Empty for the whole of it.")
    message: str


class Failure(BaseModel):
    code: str = Field(description=f"One of: {', '.join(_CODES.values())}.")
    message: str
    problems: list[Fault]


def failure(status: int, message: str, problems: Sequence[Problem] = ()) -> HttpResponse:
    faults = [{"path": problem.path, "message": problem.message} for problem in problems]
    body = {"code": _CODES[status], "message": message, "problems": faults}
    headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
    return JsonResponse(body, status=status, headers=headers)


def too_large(limit: int) -> HttpError:
    return HttpError(413, f"The request is larger than the limit of {limit / 2**20:g} MiB.")


def answer_to(request: HttpRequest, error: BaseException) -> HttpResponse:
    match error:
        case HttpError(__cause__=HttpError() as cause):  # ninja wraps what a parser raises
            return answer_to(request, cause)
        case Invalid():
            return failure(422, str(error), error.problems)
        case Unseen() | Http404():
            return failure(404, "There is no such thing.")
        case Denied():
            return failure(403, str(error))
        case Outdated():
            return failure(412, str(error))
        case AuthenticationError():
            return failure(401, "Send a token that is in force, as “Authorization: Bearer TOKEN”.")
        case HttpError():
            return failure(error.status_code, str(error))
        case RequestDataTooBig():
            return failure(413, "The request is larger than the limit of 2.5 MiB.")
        case SuspiciousOperation() | UnicodeEncodeError():
            return failure(400, "The request has too many parts, or text that is not Unicode.")
    _log.error("The API failed at %s", getattr(request.resolver_match, "route", ""), exc_info=error)
    if isinstance(error, OperationalError):
        return failure(503, outage.describe(error))
    return failure(500, "The fault is Rota's, and is in the service's log.")
