"""What every `rota` command shares: an open installation, and errors as plain lines."""

import os
import signal
import sys
from argparse import SUPPRESS
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connections

from scheduling.actions import Denied
from scheduling.installation import Unusable, open_installation
from scheduling.shapes import Invalid

FAILED = 1
BAD_INPUT = 2


class RotaCommand(BaseCommand):
    """`handle` raises `Invalid` for bad input, and `CommandError` when the work failed."""

    creates_database = False
    needs_database = True
    requires_system_checks: list[str] = []

    def add_base_argument(self, parser: CommandParser, *args: Any, **kwargs: Any) -> None:
        kwargs["help"] = SUPPRESS
        parser.add_argument(*args, **kwargs)

    def perform(self, *args: Any, **options: Any) -> Any:
        if self.needs_database:
            open_installation(create=self.creates_database)
        return super().execute(*args, **options)

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return self.perform(*args, **options)
        except Invalid as error:
            raise CommandError(str(error), returncode=BAD_INPUT) from error
        except UnicodeEncodeError as error:
            message = f"This is not valid text: {error.object[:80]!a}."
            raise CommandError(message, returncode=BAD_INPUT) from error
        except (Denied, Unusable) as error:
            raise CommandError(str(error), returncode=FAILED) from error
        except DatabaseError as error:
            cause = str(error).partition("\n")[0]
            raise CommandError(f"Cannot use the database: {cause}", returncode=FAILED) from error

    def run_from_argv(self, argv: list[str]) -> None:
        self._called_from_command_line = True
        options = vars(self.create_parser(argv[0], argv[1]).parse_args(argv[2:]))
        try:
            self.execute(**options)
            sys.stdout.flush()
        except CommandError as error:
            if options["traceback"]:
                raise
            sys.stderr.writelines(f"rota: {line}\n" for line in str(error).splitlines())
            sys.exit(error.returncode)
        except BrokenPipeError:
            # Python flushes once more on its way out, and would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(128 + signal.SIGPIPE)
        finally:
            connections.close_all()
