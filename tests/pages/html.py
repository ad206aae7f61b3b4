"""Just enough of a browser to read a page and send its form back."""

from dataclasses import dataclass, field
from html.parser import HTMLParser

from django.http import QueryDict

VOID = {"input", "meta", "link", "img", "br"}


@dataclass
class Element:
    tag: str
    attributes: dict
    children: list = field(default_factory=list)

    def all(self, *tags):
        for child in self.children:
            if isinstance(child, Element):
                if not tags or child.tag in tags:
                    yield child
                yield from child.all(*tags)

    @property
    def raw_text(self):
        return "".join(c if isinstance(c, str) else c.raw_text for c in self.children)

    @property
    def text(self):
        return " ".join(self.raw_text.split())


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.root = Element("", {})
        self._open = [self.root]
        self.feed(html if isinstance(html, str) else html.text)

    def handle_starttag(self, tag, attrs):
        element = Element(tag, dict(attrs))
        self._open[-1].children.append(element)
        if tag not in VOID:
            self._open.append(element)

    def handle_endtag(self, tag):
        while any(element.tag == tag for element in self._open) and self._open.pop().tag != tag:
            pass

    def handle_data(self, data):
        self._open[-1].children.append(data)

    @property
    def text(self):
        return self.root.text

    def find(self, element_id):
        return next((e for e in self.root.all() if e.attributes.get("id") == element_id), None)

    def text_of(self, element_id):
        return self.find(element_id).text

    def row_ids(self):
        rows = [row.attributes.get("id", "") for row in self.root.all("tr")]
        return [int(row.removeprefix("row-")) for row in rows if row.startswith("row-")]

    def options(self, name):
        (menu,) = (menu for menu in self.root.all("select") if menu.attributes["name"] == name)
        return [option.attributes["value"] for option in menu.all("option")]

    def form_data(self, typed=None):
        data = QueryDict(mutable=True)
        for control in self.root.all("input", "select", "textarea"):
            if "name" in control.attributes and (value := _value(control)) is not None:
                data.appendlist(control.attributes["name"], value)
        for name, value in (typed or {}).items():
            data[name] = value
        return data


def _value(control):
    if control.tag == "textarea":
        return control.raw_text.removeprefix("\n").replace("\n", "\r\n")
    if control.tag == "select":
        options = [option.attributes for option in control.all("option")]
        return next((option for option in options if "selected" in option), options[0])["value"]
    if control.attributes.get("type") in ("checkbox", "radio"):
        return control.attributes["value"] if "checked" in control.attributes else None
    return (control.attributes.get("value") or "").replace("\n", "")
