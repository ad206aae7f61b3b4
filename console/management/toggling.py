"""What `enable` and `disable` share."""

from typing import Any

from django.core.management.base import CommandParser
from django.db.models import Model

from console.management.portable import Caller, PortableCommand
from scheduling.actions.references import find
from scheduling.models import AgentGroup, Environment, Organisation, Queue
from scheduling.shapes import Invalid
from scheduling.specs.job import DEFAULT_ENVIRONMENT
from scheduling.specs.queues import SHARED

_PARTS = ("job", "operation", "schedule")


class ToggleCommand(PortableCommand):
    creates_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar="PROJECT", nargs="?")
        part = parser.add_mutually_exclusive_group()
        for kind in _PARTS:
            part.add_argument(f"--{kind}", help=f"this {kind}, instead of the whole project")
        part.add_argument("--queue", help="this queue of the project, or a shared one")
        part.add_argument("--group", help="this agent group, in every project")
        part.add_argument("--everything", action="store_true", help="a freeze")
        parser.add_argument("--env", help="this environment in every project, or that of --queue")

    def target(self, options: dict[str, Any]) -> Model:
        if options["queue"] is not None:
            return _queue(self.caller, options)
        wide = [key for key in ("everything", "group", "env") if options[key] not in (None, False)]
        narrow = [key for key in ("project", *_PARTS) if options[key] is not None]
        if len(wide) + bool(narrow) != 1 or (narrow and options["project"] is None):
            raise Invalid.at(message="Name one of: a project, --env, --group or --everything.")
        if wide == ["everything"]:
            return Organisation.get()
        if wide == ["group"]:
            return find(AgentGroup.objects.all(), options["group"])
        if wide == ["env"]:
            return find(Environment.objects.all(), options["env"])
        project = self.caller.project(options["project"])
        for kind in _PARTS:
            if options[kind] is not None:
                part: Model = find(getattr(project, f"{kind}s").all(), options[kind])
                return part
        return project


def _queue(caller: Caller, options: dict[str, Any]) -> Queue:
    name, queues = options["queue"], Queue.objects.filter(project=None)
    if not name.startswith(SHARED):
        if options["project"] is None:
            raise Invalid.at(message="Name the project that the queue belongs to.")
        environment = find(Environment.objects.all(), options["env"] or DEFAULT_ENVIRONMENT)
        queues = caller.project(options["project"]).queues.filter(environment=environment)
    return find(queues, name)
