from typing import Any

from django.core.management.base import CommandParser

from console.management.portable import PortableCommand
from scheduling import clock, why
from scheduling.actions.references import find

_MARKS = {"ok": "ok", "note": "--", "problem": "NO"}


class Command(PortableCommand):
    help = "Say what happened to a job at a time and why, or what stands in its way now."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("--job", required=True)
        parser.add_argument(
            "--at",
            metavar="TIME",
            help="a day such as 2030-01-31, or a time such as 2030-01-31T09:00, "
            "in the job's zone unless it has an offset",
        )

    def handle(self, *, project: str, at: str | None, **options: Any) -> None:
        job, now = find(self.caller.project(project).jobs.all(), options["job"]), clock.now()
        if at is None:
            findings = why.checklist(job, now)
            self.stdout.write(f"“{job}”, now. {why.verdict(findings)}")
        else:
            period = why.Period.read(at, zone := why.zone_of(job))
            findings = why.explain(job, period, now)
            self.stdout.write(f"“{job}”, {period.label} ({zone}):")
        for finding in findings:
            self.stdout.write(f"{_MARKS[finding.status]}  {finding.title}. {finding.text}")
            if finding.fix:
                self.stdout.write(f"    Fix: {finding.fix}")
