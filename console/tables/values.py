import django_filters
from django.db.models import BigIntegerField, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from console.lists import Cell, Filters, Table
from scheduling.models import Environment, ProjectValue, ValueKind

_ENVIRONMENT = (
    '{% if record.environment %}{{ record.environment }}{% else %}<span class="muted">'
    "Every environment</span>{% endif %}"
)
_CHANGED = '{{ record.changed_at|moment }} <span class="muted">by {{ record.changed_by }}</span>'


def rows(*kinds: ValueKind) -> QuerySet[ProjectValue]:
    found = ProjectValue.objects.filter(kind__in=kinds).select_related("environment")
    # The two databases put NULL at opposite ends.
    return found.annotate(rank=Coalesce("environment", 0, output_field=BigIntegerField()))


class ValueTable(Table):
    name = Cell("Name", '{% include "values/name.html" %}', sort="name kind rank", css="name")
    environment = Cell("Environment", _ENVIRONMENT, sort="rank name", css="short")
    value = Cell("Value", '{% include "values/value.html" %}', css="long")
    changed = Cell("Changed", _CHANGED, sort="changed_at", css="wide")
    actions = Cell.actions("values/row_actions.html")


class ConnectionTable(ValueTable):
    value = Cell("URL", '{% include "values/value.html" %}', css="long wide")


class ValueFilters(Filters):
    searched = ("name",)

    environment = django_filters.ModelChoiceFilter(
        label="Environment",
        empty_label="All environments",
        queryset=Environment.objects.order_by("name"),
        method="in_force",
    )

    def in_force(
        self, values: QuerySet[ProjectValue], _: str, environment: Environment
    ) -> QuerySet[ProjectValue]:
        """What a run there gets."""
        same = {field: OuterRef(field) for field in ("project", "kind", "name")}
        outranked = Exists(ProjectValue.objects.filter(environment=environment, **same))
        return values.filter(Q(environment=environment) | Q(~outranked, environment=None))
