from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar

import django_tables2
from django.template import Context, Template
from django.utils.html import format_html


class Cell(django_tables2.Column):
    """A column drawn by a line of template, which is given `record`.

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
    def link(cls, title: str, variable: str, *, css: str, sort: str = "") -> "Cell":
        return cls(title, f"{{{{ {variable}|link }}}}", sort=sort, css=css)

    @classmethod
    def actions(cls, template_name: str) -> "Cell":
        title = format_html('<span class="unseen">{}</span>', "Actions")
        return cls(title, f'<div>{{% include "{template_name}" %}}</div>', css="actions narrow")

    @classmethod
    def selection(cls) -> "Cell":
        box = '<input type="checkbox" {}>'
        return cls(
            format_html('<input type="checkbox" data-select-all aria-label="{}">', "Select all"),
            box.format(
                'data-select-row form="selection" name="id" value="{{ record.pk }}" '
                'aria-label="Select {{ record.name }}"'
            ),
            css="narrow",
        )

    def render(self, record: Any) -> str:
        return _compiled(self.template).render(Context({"record": record}))


class Table(django_tables2.Table):
    default_sort: ClassVar[str] = "name"
    # Routes that take the selected rows as `id`, by their buttons' labels.
    bulk_actions: ClassVar[dict[str, str]] = {}

    def prepare(self, records: Sequence[Any]) -> None:
        """Fetches, for the whole page at once, whatever else the cells need."""


@cache
def _compiled(template: str) -> Template:
    return Template(template)
