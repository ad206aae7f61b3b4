"""Runs a `rota` command for a caller on another machine."""

from io import StringIO

from django.core.management import CommandError, get_commands, load_command_class
from django.http import Http404, HttpRequest
from ninja.errors import HttpError
from pydantic import ValidationError

from console.api.bodies import content_of, takes
from console.api.gate import Noun
from console.management.portable import Caller, PortableCommand
from console.management.wire import Answer, Call
from console.pages.requests import actor
from scheduling.files.document import LARGEST_FILE
from scheduling.management.base import BAD_INPUT

endpoint = Noun("Commands")
# The file travels in base64.
_LARGEST_CALL = LARGEST_FILE * 3 // 2


@endpoint(
    "POST /commands/{name}",
    "home",
    Answer,
    **takes("application/json", schema={"type": "object", "required": ["arguments"]}),
)
def run_command(request: HttpRequest, name: str) -> Answer:
    """What `rota NAME --url` calls. Other programs are better served by the other endpoints."""
    kind = (
        type(load_command_class("console", name)) if get_commands().get(name) == "console" else None
    )
    if kind is None or not issubclass(kind, PortableCommand):
        raise Http404
    try:
        call = Call.model_validate_json(content_of(request, _LARGEST_CALL))
    except ValidationError:
        raise HttpError(400, "This is not a call from the `rota` of this version.") from None
    caller, out, notes = Caller(actor(request), call), StringIO(), StringIO()
    command, code, error = kind.answering(caller, stdout=out, stderr=notes), 0, ""
    try:
        command.execute(**_options(command, name, call))
    except CommandError as failure:
        code, error = failure.returncode, str(failure)
    printed = {"out": out.getvalue(), "notes": notes.getvalue()}
    return Answer(**printed, exit_code=code, error=error, progress=caller.progress)


def _options(command: PortableCommand, name: str, call: Call) -> dict[str, object]:
    try:
        return vars(command.create_parser("rota", name, add_help=False).parse_args(call.arguments))
    except CommandError as error:
        raise CommandError(str(error), returncode=BAD_INPUT) from None
