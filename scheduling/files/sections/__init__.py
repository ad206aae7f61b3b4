from typing import Any

from scheduling.files.sections.base import Section
from scheduling.files.sections.definitions import Calendars, Jobs, Operations, Schedules
from scheduling.files.sections.environments import Environments
from scheduling.files.sections.groups import AgentGroups
from scheduling.files.sections.maintenance import Maintenance
from scheduling.files.sections.queues import Queues
from scheduling.files.sections.values import Connections, Secrets, Variables

# Each may refer to those before it: they are applied in this order, and pruned in reverse.
SECTIONS: tuple[Section[Any], ...] = (
    Variables(),
    Secrets(),
    Connections(),
    AgentGroups(),
    Environments(),
    Queues(),
    Calendars(),
    Operations(),
    Schedules(),
    Jobs(),
    Maintenance(),
)

__all__ = ["SECTIONS", "Section"]
