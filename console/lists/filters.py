from datetime import date, datetime, time, timedelta
from functools import reduce
from operator import or_
from typing import Any, ClassVar

import django_filters
from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q, QuerySet
from django.utils import timezone

from scheduling.models import Definition


class Filters(django_filters.FilterSet):
    searched: ClassVar[tuple[str, ...]] = ("name", "description")
    # Whose records these are, for menus that should offer nothing else.
    within: Definition | None = None

    q = django_filters.CharFilter(
        label="Search",
        method="search",
        max_length=200,
        widget=forms.TextInput({"type": "search", "placeholder": "Search"}),
    )

    def default_sort(self) -> str:
        """Where these filters call for another order than the table's."""
        return ""

    def search(self, rows: QuerySet[Any], _: str, text: str) -> QuerySet[Any]:
        """Every word must be in one of the `searched` fields."""
        for word in text.split():
            rows = rows.filter(reduce(or_, (Q(**{f"{f}__icontains": word}) for f in self.searched)))
        return rows


class DayFilter(django_filters.DateFilter):
    """The first or last day of a range, in the viewer's zone, as a bound that can use an index."""

    def __init__(self, field_name: str, *, label: str, last: bool = False) -> None:
        super().__init__(
            field_name,
            "lt" if last else "gte",
            label=label,
            widget=forms.DateInput({"type": "date"}),
            validators=[MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(9000, 1, 1))],
        )
        self._offset = timedelta(days=1 if last else 0)

    def filter(self, rows: QuerySet[Any], day: date | None) -> Any:
        zone = timezone.get_current_timezone()
        return super().filter(rows, day and datetime.combine(day + self._offset, time(), zone))
