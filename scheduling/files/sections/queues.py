"""The widths of queues."""

from collections import defaultdict
from datetime import datetime

from scheduling.actions.change import Change
from scheduling.actions.queues import put_widths
from scheduling.actions.references import References
from scheduling.engine.queues import QueueKey, named_by, queues_for, queues_named
from scheduling.files.problems import named_specs
from scheduling.files.sections.base import Section
from scheduling.models import Environment, Project, Queue
from scheduling.shapes import Invalid
from scheduling.specs.job import DEFAULT_ENVIRONMENT
from scheduling.specs.queues import SHARED, QueueSpec


class Queues(Section[list[QueueSpec]]):
    key = "queues"

    def read(self, data: object) -> list[QueueSpec]:
        return named_specs(QueueSpec, data)

    def disturbs(self, project: Project, wish: list[QueueSpec]) -> bool:
        """Admission creates queues too, but none of a project that it cannot see yet."""
        names = [spec.name for spec in wish if project.pk or spec.name.startswith(SHARED)]
        places = Environment.objects.values_list("pk", flat=True)
        keys = {QueueKey.of(name, project.pk, place) for name in names for place in places}
        return bool(keys - queues_named(names).keys())

    def apply(self, change: Change, project: Project, wish: list[QueueSpec]) -> None:
        if not wish:
            return
        environments = Environment.objects.all()
        known, widths = References(environments), {}
        for spec in wish:
            for name in spec.environments:
                with Invalid.under(self.key, spec.name, "environments"):
                    known.get(name, name)
            for each in environments:
                key = QueueKey.of(spec.name, project.pk, each.pk)
                widths[key] = spec.environments.get(each.name, spec.width)
        queues = queues_for(widths)
        put_widths(change, [(queues[key], width) for key, width in widths.items()])

    def prune(self, change: Change, project: Project, wish: list[QueueSpec]) -> None:
        """The project's other queues go back to one at a time. Shared ones stay as they are."""
        listed = {spec.name for spec in wish}
        put_widths(change, [(each, 1) for each in project.queues.all() if each.name not in listed])

    def export(self, project: Project, now: datetime) -> object:
        names = list(Environment.objects.values_list("name", flat=True))
        widths: dict[str, dict[str, int]] = defaultdict(lambda: dict.fromkeys(names, 1))
        wide = Queue.objects.filter(width__gt=1)
        own = wide.filter(project=project, environment__deleted_at=None)
        for name, environment, width in own.values_list("name", "environment__name", "width"):
            widths[name][environment] = width
        used = {key.name for key in named_by(project.jobs.all(), project.operations.all())}
        for shared in wide.filter(project=None):
            if shared.name in used:
                widths[shared.name] = dict.fromkeys(names, shared.width)
        return {name: _entry(widths[name]) for name in sorted(widths)}


def _entry(widths: dict[str, int]) -> dict[str, object]:
    usual = widths[DEFAULT_ENVIRONMENT]
    others = {name: width for name, width in sorted(widths.items()) if width != usual}
    return {"width": usual, **({"environments": others} if others else {})}
