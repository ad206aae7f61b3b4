from datetime import datetime

from scheduling.actions.actor import Actor
from scheduling.actions.change import changing
from scheduling.models import Environment, Mark, Operation, Role, Run
from scheduling.shapes import Invalid


def set_mark(
    operation: Operation, environment: Environment, at: datetime | None, *, by: Actor
) -> None:
    """The next default run starts there. With none, it is historical."""
    with changing(by, role=Role.OPERATOR, within=operation) as change:
        operation = change.current(operation)
        if not operation.spec.data_window:
            raise Invalid.at(message=f"“{operation}” loads no window of data, so it has no mark.")
        if at is not None and at > change.now:
            raise Invalid.at("at", message="A mark in the future would skip data.")
        load = {"operation": operation, "environment": environment}
        before = Mark.objects.filter(**load).values_list("at", flat=True).first()
        Mark.objects.filter(**load).delete()
        if at is not None:
            Mark.objects.create(**load, at=at, set_by=change.by)
        # A run that is under way began from the old mark, and must not undo this.
        Run.objects.filter(**load, admitted=True).update(moves_mark=False)
        texts = (f'"{each.isoformat()}"' if each else "" for each in (before, at))
        change.audit("set mark", operation, *texts, name=f"{operation} in {environment}")
