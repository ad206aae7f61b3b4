"""What `deploy` and `rollback` share."""

from abc import abstractmethod
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from console.management.portable import PortableCommand
from scheduling.actions.references import find
from scheduling.actions.releases import Outcome
from scheduling.files.diffs import diffs, diffs_as_text
from scheduling.models import Environment, Project


class ReleaseCommand(PortableCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("--env", required=True, metavar="E", help="the environment to change")
        parser.add_argument("--dry-run", action="store_true", help="only show what would change")
        parser.add_argument(
            "--expect", metavar="CODE", help="refuse unless the changes are those of a dry run"
        )

    @abstractmethod
    def release(self, project: Project, environment: Environment, how: dict[str, Any]) -> Outcome:
        """`how` holds the command's options."""

    def handle(self, *, project: str, env: str, dry_run: bool, **options: Any) -> None:
        owner, environment = self.caller.project(project), find(Environment.objects.all(), env)
        # A dry run does all of the work and rolls it back, so it meets the same refusals.
        with transaction.atomic():
            changed, release, fingerprint = self.release(owner, environment, options)
            transaction.set_rollback(dry_run)
        if release is None:
            ending = f"No changes in {environment}."
        elif dry_run:
            ending = (
                f"This was a dry run: {changed.describe()} would change in {environment}."
                f" To do exactly this, give --expect {fingerprint}"
            )
        else:
            ending = f"{release.summary}: {release}."
        self.stdout.write("\n".join([*diffs_as_text(diffs(owner, changed.changes)), ending]))
