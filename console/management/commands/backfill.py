from datetime import datetime
from typing import Any

from django.core.management.base import CommandParser

from console.management.portable import PortableCommand
from scheduling import clock
from scheduling.actions.backfill import backfill, propose
from scheduling.actions.references import find
from scheduling.models import Role
from scheduling.recurrence import zone
from scheduling.specs.backfill import Backfill


class Command(PortableCommand):
    help = "Run a job for its past due times, oldest first, and print the runs' numbers."
    creates_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("--job", required=True)
        parser.add_argument("--from", metavar="DATE", required=True, help="in the job's zone")
        parser.add_argument("--to", metavar="DATE", required=True, help="this day is included")
        parser.add_argument(
            "--include-succeeded", action="store_true", help="also run times that succeeded"
        )
        parser.add_argument("--dry-run", action="store_true", help="list the times, and run none")

    def handle(self, **options: Any) -> None:
        job = find(self.caller.project(options["project"]).jobs.all(), options["job"])
        wish = Backfill.parse({key: options[key] for key in ("from", "to", "include_succeeded")})
        if not options["dry_run"]:
            self.stdout.write("\n".join(map(str, backfill(job, wish, by=self.by))))
            return
        self.by.require(Role.OPERATOR, job)
        proposal = propose(job, wish, clock.now())

        def local(instant: datetime) -> str:
            return instant.astimezone(zone(proposal.model.timezone)).isoformat()

        for due, window in proposal.fills:
            self.stdout.write(local(due) + (f"  from {local(window.start)}" if window else ""))
        self.stderr.write(
            f"To run: {len(proposal.fills)}. Left out: {proposal.succeeded} succeeded,"
            f" {proposal.live} waiting or running."
        )
