"""Commands that also work from another machine.

With `--url` the arguments go to the console, which runs the same class for the token's user and
sends back what it printed. So such a command reaches people, files, environment variables and the
time zone only through `self.caller`.
"""

import os
from dataclasses import dataclass
from typing import Any, ClassVar

from django.conf import settings
from django.core.management.base import CommandParser

from console.management.wire import Call, Progress
from scheduling.actions import Actor
from scheduling.actions.references import find
from scheduling.files.document import read_file
from scheduling.installation import open_installation
from scheduling.management.base import RotaCommand
from scheduling.models import Project, Run
from scheduling.shapes import Invalid


@dataclass
class Caller:
    by: Actor
    # None on the console's own machine.
    call: Call | None = None
    # Set when the answer is only a part, and the caller is to ask again.
    progress: Progress | None = None

    @property
    def timezone(self) -> str:
        return self.call.timezone if self.call else str(settings.ROTA_HOST_TIMEZONE)

    @property
    def environ(self) -> dict[str, str]:
        return self.call.environ if self.call else dict(os.environ)

    def read(self, path: str) -> tuple[str, bytes]:
        return (self.call.file_name, self.call.file) if self.call else read_file(path)

    def open_database(self) -> None:
        if not self.call:
            open_installation(create=True)

    def project(self, name: str) -> Project:
        return find(self.by.projects(), name)

    def run(self, number: int) -> Run:
        if run := self.by.visible(Run.objects.filter(pk=number)).first():
            return run
        raise Invalid.at(message=f"There is no run {number}.")


class PortableCommand(RotaCommand):
    # Whether its file may name environment variables.
    reads_environ: ClassVar[bool] = False
    caller: Caller
    _argv: list[str]

    @classmethod
    def answering(cls, caller: Caller, **streams: Any) -> "PortableCommand":
        command = cls(**streams, no_color=True)
        command.caller = caller
        vars(command)["needs_database"] = False  # the console has it open
        return command

    @property
    def by(self) -> Actor:
        return self.caller.by

    def add_base_argument(self, parser: CommandParser, *args: Any, **kwargs: Any) -> None:
        if "--version" not in args:  # it would print, and exit, in the console's process
            super().add_base_argument(parser, *args, **kwargs)

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        far = parser.add_argument_group("from another machine")
        far.add_argument("--url", help="the console's address; the token is read from ROTA_TOKEN")
        far.add_argument("--ca-file", metavar="FILE", help="trust this authority alone")
        return parser

    def run_from_argv(self, argv: list[str]) -> None:
        self._argv = argv[1:]
        super().run_from_argv(argv)

    def perform(self, *args: Any, **options: Any) -> Any:
        if "caller" not in vars(self):
            if options["url"] is not None:
                from console.management.remote import Remote  # its HTTP client is slow to load

                remote = Remote(options["url"], options["ca_file"], self.stdout, self.stderr)
                return remote.run(self._argv, options.get("file"), self.reads_environ)
            self.caller = Caller(Actor.command_line())
        return super().perform(*args, **options)
