"""The variables, secrets and connections that a project has in an environment."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import QuerySet

from scheduling.databases import DatabaseError
from scheduling.databases.confinement import confine
from scheduling.engine.compiled import Compiled, given_ids
from scheduling.models import ProjectValue, ValueKind
from scheduling.sealing import Unreadable
from scheduling.specs.inputs import Source, Sourced

# The ids of a project and an environment.
Place = tuple[int, int]


class Sealed(Mapping[str, str]):
    """Decrypts a text when it is looked up, which may raise `sealing.Unreadable`."""

    def __init__(self) -> None:
        self.rows: dict[str, ProjectValue] = {}

    def __getitem__(self, name: str) -> str:
        row = self.rows[name]
        if row.kind == ValueKind.CONNECTION and not row.by_administrator:
            return confine(row.reveal(), settings.ROTA_ALLOWED_NETWORKS)
        return row.reveal()

    def __contains__(self, name: object) -> bool:
        return name in self.rows

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


@dataclass
class Holdings:
    variables: dict[str, Sourced] = field(default_factory=dict)
    # The texts of those that an administrator saved.
    vouched: dict[str, str | None] = field(default_factory=dict)
    secrets: Sealed = field(default_factory=Sealed)
    connections: Sealed = field(default_factory=Sealed)

    def add(self, row: ProjectValue) -> None:
        if row.kind == ValueKind.VARIABLE:
            source = Source.ENVIRONMENT if row.environment_id else Source.PROJECT
            self.variables[row.name] = Sourced(text=row.text, source=source)
            self.vouched[row.name] = row.text if row.by_administrator else None
        else:
            sealed = self.secrets if row.kind == ValueKind.SECRET else self.connections
            sealed.rows[row.name] = row


@Compiled
def _values(_: datetime) -> QuerySet[ProjectValue, Any]:
    return ProjectValue.objects.filter(project__in=given_ids()).values_list()


def read_holdings(places: Collection[Place]) -> dict[Place, Holdings]:
    """One query. An environment's own value wins over the one for every environment."""
    stored: dict[tuple[int, int | None], list[ProjectValue]] = defaultdict(list)
    for columns in _values(ids={project_id for project_id, _ in places}):
        row = ProjectValue(*columns)
        stored[row.project_id, row.environment_id].append(row)
    found = {place: Holdings() for place in places}
    for place, holdings in found.items():
        for row in (*stored[place[0], None], *stored[place]):
            holdings.add(row)
    return found


def connection_url(holdings: Holdings, name: str) -> str:
    """Raises `DatabaseError`."""
    try:
        return holdings.connections[name]
    except KeyError:
        raise DatabaseError(f"The connection “{name}” has no URL in this environment.") from None
    except Unreadable:
        raise DatabaseError(f"The URL of “{name}” cannot be decrypted. Save it again.") from None
