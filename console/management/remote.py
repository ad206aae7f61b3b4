"""Sends a command to a console, and prints its answer. It needs no database and no data folder."""

import os
import re
import time
from typing import Any

import httpx
from django.conf import settings
from django.core.management.base import CommandError, OutputWrapper
from pydantic import ValidationError

from agents.links.address import Address
from console.management.wire import Answer, Call, goes_on
from scheduling.files.document import Document, read_file, read_text
from scheduling.files.value_entries import variables_named
from scheduling.management.base import BAD_INPUT, FAILED
from scheduling.shapes import Invalid

_POLL_SECONDS = 0.5
# Waiting for a run outlasts a restart of the console.
_PATIENCE_SECONDS = 120
_TIMEOUT = httpx.Timeout(600, connect=10)


class _Unreachable(CommandError):
    pass


class Remote:
    def __init__(
        self, url: str, ca_file: str | None, out: OutputWrapper, notes: OutputWrapper
    ) -> None:
        try:
            self._address = Address(url, ca_file)
        except ValueError as error:
            raise Invalid.at(message=str(error)) from None
        self._token = os.environ.get("ROTA_TOKEN", "").strip()
        if not re.fullmatch(r"[\w-]+", self._token, re.ASCII):
            raise Invalid.at(message="Set ROTA_TOKEN to an API token from your account's page.")
        self._out, self._notes = out, notes

    def run(self, argv: list[str], path: str | None, reads_environ: bool) -> None:
        name, *arguments = argv
        sent = {} if path is None else _file(path, reads_environ)
        call = Call.parse({"arguments": arguments, "timezone": settings.ROTA_HOST_TIMEZONE, **sent})
        with httpx.Client(
            base_url=f"{self._address.origin}/api/v1/commands/",
            headers={"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"},
            verify=self._address.tls or True,
            # A proxy would carry plain HTTP off this machine.
            trust_env=not self._address.is_local,
            timeout=_TIMEOUT,
        ) as client:
            answer = self._ask(client, name, call)
            while progress := answer.progress:
                try:
                    answer = self._ask_again(client, name, Call.take(call, progress=progress))
                except (KeyboardInterrupt, CommandError):
                    self._notes.write(f"rota: {goes_on(progress.run)}", style_func=str)
                    raise
        if answer.exit_code:
            raise CommandError(answer.error, returncode=answer.exit_code)

    def _ask_again(self, client: httpx.Client, name: str, call: Call) -> Answer:
        """Only reads, so it is safe to repeat."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            time.sleep(_POLL_SECONDS)
            try:
                return self._ask(client, name, call)
            except _Unreachable:
                if time.monotonic() > deadline:
                    raise

    def _ask(self, client: httpx.Client, name: str, call: Call) -> Answer:
        origin = self._address.origin
        try:
            response = client.post(name, content=call.to_json())
        except httpx.HTTPError as error:
            raise _Unreachable(f"No answer from {origin}: {error}") from None
        try:
            if response.is_success:
                answer = Answer.model_validate_json(response.content)
            else:
                code = BAD_INPUT if response.status_code in (400, 413, 422) else FAILED
                kind = _Unreachable if response.is_server_error else CommandError
                raise kind(str(response.json()["message"]), returncode=code)
        except (ValidationError, ValueError, LookupError, TypeError):
            message = f"{origin} answered with status {response.status_code}, and not as Rota does."
            raise _Unreachable(message) from None
        self._out.write(answer.out, ending="")
        self._out.flush()
        self._notes.write(answer.notes, ending="", style_func=str)
        return answer


def _file(path: str, reads_environ: bool) -> dict[str, Any]:
    name, content = read_file(path)
    read_text(name, content)  # one that is too large is refused before it travels
    asked = variables_named(Document.decode(name, content).data) if reads_environ else ()
    environ = {each: os.environ[each] for each in asked if each in os.environ}
    return {"file_name": name, "file": content, "environ": environ}
