from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, ClassVar

import django_tables2
from django.template import Context, Template
from django.utils.html import format_html

_ACTIONS = format_html('<span class="unseen">{}</span>', "Actions")


class Cell(django_tables2.Column):
    """A column drawn by a line of template, which is given `record` and what the table gathered.

    It sorts by the fields in `sort`, if any. `css` takes classes from `tables.css`: `wide`
    columns leave on a phone, and `extra` ones on a small laptop too.
    """

    empty_values = ()

    def __init__(self, title: str, template: str, *, sort: str = "", css: str = "") -> None:
        super().__init__(title, accessor="pk", order_by=sort.split() or None, orderable=bool(sort))
        self.template, self.css = template, css

    @classmethod
    def text(cls, title: str, variable: str, *, css: str, sort: str = "") -> "Cell":
        """Text that may be cut short, and is whole in its tooltip."""
        template = f'<span title="{{{{ {variable} }}}}">{{{{ {variable} }}}}</span>'
        return cls(title, template, sort=sort, css=css)

    @classmethod
    def linked(cls, title: str, variable: str, *, css: str, sort: str = "") -> "Cell":
        return cls(title, f"{{{{ {variable}|link }}}}", sort=sort, css=css)

    @classmethod
    def switch(cls) -> "Cell":
        """Needs `switches` gathered."""
        return cls("On", "{% toggle record %}", css="narrow")

    @classmethod
    def actions(cls, template_name: str) -> "Cell":
        return cls(_ACTIONS, f'<div>{{% include "{template_name}" %}}</div>', css="actions narrow")

    @classmethod
    def menu(cls) -> "Cell":
        """The actions of a definition."""
        return cls(_ACTIONS, "<div>{{ record|row_actions }}</div>", css="actions narrow")

    @classmethod
    def selection(cls) -> "Cell":
        return cls(
            format_html('<input type="checkbox" data-select-all aria-label="{}">', "Select all"),
            '<input type="checkbox" data-select-row form="selection" name="id" '
            'value="{{ record.pk }}" aria-label="Select {{ record.name }}">',
            css="narrow",
        )


class Table(django_tables2.Table):
    default_sort: ClassVar[str] = "name"
    page_size: ClassVar[int | None] = None
    # Whether it is so long that pages are found from a row. It then sorts by single, filled fields.
    is_long: ClassVar[bool] = False
    # Whether its page has a button for the Run dialog.
    offers_run: ClassVar[bool] = False
    # Routes that take the selected rows as `id`, by their buttons' labels.
    bulk_actions: ClassVar[dict[str, str]] = {}
    # Whether they also take `matching`: the list's filters, as a query string.
    acts_on_filters: ClassVar[bool] = False

    # Whether everybody sees the records that belong to no project.
    includes_shared: ClassVar[bool] = False

    facts: Mapping[str, Any] = {}

    def gather(self, records: Sequence[Any]) -> dict[str, Any]:
        """Whatever else the cells need, fetched for the whole page at once."""
        return {}

    def drawn_rows(self) -> str:
        """By one template for all the cells, which finds what it includes once for the page."""
        columns = (bound.column for bound in self.columns)
        cells = "".join(f'<td class="{c.css}">{c.template}</td>' for c in columns)
        row = '<tr id="row-{{ record.pk }}">' + cells + "</tr>\n"
        records = [each.record for each in self.page.object_list]
        # No number is written in a locale's way, and asking would cost more than writing it.
        context = Context({**self.facts, "records": records}, use_l10n=False)
        return _compiled("{% for record in records %}" + row + "{% endfor %}").render(context)


@cache
def _compiled(template: str) -> Template:
    return Template(template)
