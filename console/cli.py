"""The `rota` entry point. It answers `--help` without loading Django."""

import gc
import io
import os
import signal
import sys

from console.service import CHARGE

USAGE = """\
usage: rota COMMAND [options]      (rota COMMAND --help explains each)

Run the service
  serve            the whole product: console, scheduler and agent
  demo             the same, with made-up projects, in a data folder of its own
  web, scheduler, agent
                   one of those processes alone
  agent --url URL  a private agent, on another machine
  agents           add, list and revoke private agents and Celery fleets
  createsuperuser  add an administrator
  changepassword   change a user's password
  token            create, list and revoke a user's API tokens
  unlock           forget a user's failed sign-ins, or second factor
  check --deploy   say whether the settings are safe for a public address
  upgrade          create or upgrade the database, and do nothing else
  backup, restore  save the installation to a file; fill an empty one from it
  rotate-key       encrypt every secret under a new key

Definitions
  apply            create or change a project from a YAML or JSON file
  export           write a project as YAML or JSON
  schema           print the JSON Schema of such a file
  import-crontab   create paused jobs from a crontab
  deploy           deploy or promote changes to an environment
  rollback         return an environment to an earlier release
  preview          show the next times of a schedule
  enable, disable  end or start a pause, from one job to everything

Runs
  run              run an operation now
  backfill         run a job for its past due times
  runs             list runs, newest first
  why              say why a job did or did not run
  logs             print a run's output
  cancel           cancel a run
"""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
        sys.stdout.write(USAGE)
        return
    if sys.argv[1:] == ["--version"]:
        from importlib.metadata import version

        sys.stdout.write(f"rota {version('rota')}\n")
        return
    try:
        _dispatch(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _dispatch(command: str, *arguments: str) -> None:
    if command == "serve" and CHARGE in os.environ:
        from console.service.supervisor import resume

        resume()
        return
    if command == "migrate":  # Django's own would take no lock and make no copy
        command = "upgrade"
    # Exports and logs are UTF-8, whatever the locale.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # At Python's default, 40% of a large `apply` is spent looking for cycles among live objects.
    gc.set_threshold(100_000)
    if command == "agent" and any(each.partition("=")[0] == "--url" for each in arguments):
        from agents import private

        private.main(arguments)
        return
    if command == "demo":
        from console.demo.folder import apart

        with apart(arguments):
            _manage(command, *arguments)
    else:
        _manage(command, *arguments)


def _manage(command: str, *arguments: str) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "console.settings"

    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line, get_commands

    try:
        django.setup()
    except ImproperlyConfigured as error:
        _refuse(str(error))
    gc.freeze()  # or leaving would look through all that is loaded, for a tenth of the time
    if command not in (*get_commands(), "help"):
        _refuse(f"There is no command {command!r}. `rota --help` lists them.")
    execute_from_command_line(["rota", command, *arguments])


def _refuse(message: str) -> None:
    sys.stderr.write(f"rota: {message}\n")
    sys.exit(2)
