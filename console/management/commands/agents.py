import json
import sys
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from console.link.lines import agent_line, worker_line
from console.tables.agents import rows
from scheduling.actions import Actor, agents
from scheduling.management.base import RotaCommand
from scheduling.models import Agent
from scheduling.shapes import Invalid
from scheduling.specs.agents import AgentSpec, FleetSpec

_LISTED = ("name", "kind", "state", "host", "version", "timezone", "capacity", "load")


class Command(RotaCommand):
    help = "Lists agents, or adds, switches or revokes one."
    creates_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", dest="as_json", action="store_true", help="list as JSON")
        verbs = parser.add_subparsers(dest="verb", metavar="VERB")

        def verb(name: str, text: str) -> CommandParser:
            own: CommandParser = verbs.add_parser(name, help=text, description=text)
            own.add_argument("name", metavar="NAME")
            return own

        add = verb("add", "add a private agent, and print its token")
        add.add_argument("--group", required=True, metavar="G", help="a new name creates it")
        fleet = verb("add-fleet", "add a Celery fleet; its broker's URL is read from stdin")
        fleet.add_argument("--queue", metavar="Q", help="the Celery queue (default: rota)")
        fleet.add_argument("--capacity", metavar="N", help="runs at a time (default: 8)")
        verb("on", "let it run jobs")
        verb("off", "let it finish what it has, and take nothing new")
        verb("revoke", "end its access; what it is running is lost")
        verb("new-token", "revoke its token, and print another")

    def handle(self, *, verb: str | None, as_json: bool, name: str = "", **options: Any) -> None:
        by, url = Actor.command_line(), settings.ROTA_URL or settings.ROTA_SERVED_URL
        if verb is None:
            self._list(as_json)
        elif verb == "add":
            spec = AgentSpec.parse({"name": name, "group": options["group"]})
            self._show_token(agents.add_agent(spec, by=by)[1], url)
        elif verb == "new-token":
            self._show_token(agents.replace_token(_named(name), by=by), url)
        elif verb == "add-fleet":
            given = {key: options[key] for key in ("queue", "capacity") if options[key]}
            wish = FleetSpec.parse({"name": name, "broker": sys.stdin.readline(), **given})
            line = worker_line(url, agents.add_fleet(wish, by=by))
            self.stdout.write(f"Start each worker with:\n  {line}")
        elif verb == "revoke":
            agents.revoke(_named(name), by=by)
            self.stdout.write(f"Revoked the agent “{name}”.")
        else:
            agents.set_can_run_jobs(_named(name), verb == "on", by=by)
            self.stdout.write(f"Switched {verb} the agent “{name}”.")

    def _show_token(self, token: str, url: str) -> None:
        """The token alone is on stdout, for scripts."""
        self.stdout.write(token)
        self.stderr.write(f"Start the agent with:\n  {agent_line(url, token)}", style_func=str)

    def _list(self, as_json: bool) -> None:
        listed = [
            {key: getattr(agent, key) for key in _LISTED}
            | {"group": agent.group.name, "can_run_jobs": agent.can_run_jobs}
            for agent in rows().order_by("name")
        ]
        if as_json:
            self.stdout.write(json.dumps(listed, indent=2))
            return
        for each in listed:
            off = "" if each["can_run_jobs"] else ", switched off"
            line = "{name} in {group}: {state}{off}, running {load} of {capacity}"
            self.stdout.write(line.format(**each, off=off))


def _named(name: str) -> Agent:
    if agent := Agent.objects.filter(name=name).first():
        return agent
    raise Invalid.at(message=f"There is no agent “{name}”.")
