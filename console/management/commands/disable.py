from datetime import datetime
from typing import Any

from django.core.management.base import CommandParser
from django.utils.text import capfirst

from console.management.toggling import ToggleCommand
from console.pause_targets import title_of
from scheduling import clock
from scheduling.actions.toggles import switch_off
from scheduling.recurrence import zone
from scheduling.shapes import Invalid, parse_duration


class Command(ToggleCommand):
    help = "Pause a project, a part of one, or something wider. Runs under way go on."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--reason", default="", help="shown beside the toggle")
        parser.add_argument(
            "--hold", action="store_true", help="run each job's latest due time at the end"
        )
        parser.add_argument("--cancel-waiting", action="store_true", help="cancel waiting runs")
        parser.add_argument(
            "--until",
            metavar="TIME",
            help="when it comes back on: a duration such as 2h, or a time such as "
            "2030-01-31T09:00, in this machine's zone unless it has an offset",
        )

    def handle(self, **options: Any) -> None:
        target = self.target(options)
        asked = options["until"]
        until = None if asked is None else _read_time(asked, self.caller.timezone)
        cancelled = switch_off(
            target,
            by=self.by,
            reason=options["reason"],
            until=until,
            hold=options["hold"],
            cancel=options["cancel_waiting"],
        )
        end = f" until {until:%Y-%m-%d %H:%M:%S %Z}" if until else ""
        self.stdout.write(f"{capfirst(title_of(target))} is off{end}.")
        if options["cancel_waiting"]:
            self.stdout.write(f"Waiting runs cancelled: {cancelled}.")


def _read_time(text: str, timezone: str) -> datetime:
    here = zone(timezone)
    try:
        if not text[:4].isdigit() or text[4:5] != "-":
            return (clock.now() + parse_duration(text)).astimezone(here)
        time = datetime.fromisoformat(text)
        return time.replace(tzinfo=time.tzinfo or here).astimezone(zone("UTC")).astimezone(here)
    except (ValueError, OverflowError):
        message = f"“{text}” is neither a duration such as 2h nor a time such as 2030-01-31T09:00."
        raise Invalid.at("until", message=message) from None
