"""The `rota` entry point. It answers `--help` without loading Django."""

import io
import os
import sys

USAGE = """\
usage: rota COMMAND [options]      (rota COMMAND --help explains each)

Run the service
  serve            the whole product: console, scheduler and agent
  web, scheduler, agent
                   one of those processes alone
  createsuperuser  add an administrator
  changepassword   change a user's password

Definitions
  apply            create or change a project from a YAML or JSON file
  export           write a project as YAML or JSON
  preview          show the next times of a schedule
  enable, disable  switch a project, operation, schedule or job on or off

Runs
  run              run an operation now
  runs             list runs, newest first
  logs             print a run's output
  cancel           cancel a run
"""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
        sys.stdout.write(USAGE)
        return
    # Exports and logs are UTF-8, whatever the locale.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    os.environ["DJANGO_SETTINGS_MODULE"] = "console.settings"

    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line, get_commands

    try:
        django.setup()
    except ImproperlyConfigured as error:
        _refuse(str(error))
    if sys.argv[1] not in (*get_commands(), "help"):
        _refuse(f"There is no command {sys.argv[1]!r}. `rota --help` lists them.")
    execute_from_command_line(["rota", *sys.argv[1:]])


def _refuse(message: str) -> None:
    sys.stderr.write(f"rota: {message}\n")
    sys.exit(2)
