"""Keeps two people who edit one thing from overwriting each other without knowing."""

from dataclasses import dataclass, replace

from django.db.models import Model, Q

from scheduling.models import AuditEntry


class Outdated(Exception):
    """Somebody else got there first, and nothing was changed."""


@dataclass(frozen=True)
class Version:
    """The latest audited change to some rows that a person had seen. Give it to their `Actor`."""

    # Models' names, and ids.
    rows: tuple[tuple[str, int], ...]
    actions: tuple[str, ...] = ("changed",)
    number: int = 0

    @classmethod
    def of(cls, kind: type[Model], pk: int, number: int = 0) -> "Version":
        return cls(((str(kind._meta.model_name), pk),), number=number)

    def now(self) -> "Version":
        """Ask before reading the rows, so that a change in between is not missed."""
        latest = self._latest()
        return replace(self, number=latest.pk if latest else 0)

    def require_current(self) -> None:
        if (latest := self._latest()) and latest.pk != self.number:
            raise Outdated(
                f"{latest.actor} {latest.action} this at {latest.at:%Y-%m-%d %H:%M} UTC,"
                " while you were editing."
            )

    def _latest(self) -> AuditEntry | None:
        about = Q(
            *(Q(target_model=model, target_id=pk) for model, pk in self.rows), _connector=Q.OR
        )
        entries = AuditEntry.objects.filter(about, action__in=self.actions)
        return entries.defer("before", "after").order_by("pk").last()
