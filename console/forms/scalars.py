"""Fields that are one control."""

import json
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any

from console.forms.field import Choices, Field
from console.forms.slots import as_text

WIDGETS = {
    str: "text",
    int: "number",
    float: "number",
    timedelta: "duration",
    time: "time",
    date: "date",
    datetime: "datetime",
}
_BRIEF = {"number", "duration", "time", "date", "datetime", "zone", "select"}
_SUGGESTIONS = {"zone": "timezones"}


class Text(Field):
    template = "forms/text.html"

    def fill(self, data: Any) -> None:
        text = as_text(data)
        self.form.inputs[self.name] = [_as_shown(text)]
        self.set_own("exact", [json.dumps(text)] if _as_shown(text) != text else [])

    def read(self) -> Any:
        if self.widget in _BRIEF:
            return self.text.strip() or None
        # Blank means "the default", except for text whose default could otherwise not be cleared.
        return self.exact_text or ("" if self.slot.default else None)

    @property
    def text(self) -> str:
        return self.form.text(self.name)

    @property
    def exact(self) -> str:
        """As JSON, the text that it was filled with, if a browser would alter its line breaks."""
        return "".join(self.own("exact"))

    @property
    def exact_text(self) -> str:
        exact = _from_json(self.exact)
        return exact if isinstance(exact, str) and _as_shown(exact) == self.text else self.text

    @property
    def widget(self) -> str:
        return self.slot.hint.widget or WIDGETS.get(self.slot.origin, "text")

    @property
    def input_type(self) -> str:
        if self.widget == "date":
            return _type_for_date(self.text)
        return "password" if self.widget == "password" else "text"

    @property
    def multiline(self) -> bool:
        # A one-line control would drop the line breaks of a value that came from a file.
        return self.widget in ("textarea", "code") or "\n" in self.text

    @property
    def brief(self) -> bool:
        return self.widget in _BRIEF

    @property
    def suggestions(self) -> str:
        """The id of its list of suggestions, if it has one."""
        own = f"suggested-{self.name}" if self.name in self.form.suggested else ""
        return own or _SUGGESTIONS.get(self.widget, "")


class DateTime(Text):
    """Two controls with one name, so that its time is picked like any other."""

    template = "forms/date_time.html"

    @property
    def text(self) -> str:
        return "T".join(part.strip() for part in self.texts).removesuffix("T")

    @property
    def day(self) -> str:
        return self.text.partition("T")[0]

    @property
    def time_of_day(self) -> str:
        return self.text.partition("T")[2]

    @property
    def input_type(self) -> str:
        return _type_for_date(self.day)


class Select(Text):
    template = "forms/select.html"
    widget = "select"

    def edit(self, verb: str, argument: str) -> None:
        if verb == "clear":
            self.fill(None)

    @property
    def options(self) -> Choices:
        offered = self.form.choices_for(self.name)
        if offered is None:
            offered = {"true": "Yes", "false": "No"} if self.slot.origin is bool else {}
            offered |= self.slot.labels
        blank = {} if self.slot.default is not None or "" in offered else {"": "—"}
        # A value that is no longer offered stays, so that the spec can say what is wrong with it.
        stray = {self.text: self.text} if self.text and self.text not in offered else {}
        return {**blank, **offered, **stray}


class Checkbox(Text):
    template = "forms/checkbox.html"

    def read(self) -> Any:
        return self.text or "false"


class Json(Text):
    """For a type that no other field fits, so that editing never drops a value."""

    widget = "code"

    def fill(self, data: Any) -> None:
        is_plain_text = isinstance(data, str) and data and _from_json(data) is data
        super().fill(data if is_plain_text or data is None else json.dumps(data))

    def read(self) -> Any:
        return _from_json(self.exact_text) if self.text else None

    def fill_item(self, data: Any) -> None:
        self.fill(data)
        if data is None:
            super().fill("null")

    def read_item(self) -> Any:
        return self.read() if self.text else ""


class Checkboxes(Field):
    template = "forms/checkboxes.html"

    def fill(self, data: Any) -> None:
        self.form.inputs[self.name] = [as_text(value) for value in data or ()]

    def read(self) -> Any:
        chosen = [text for text in self.texts if text]
        return chosen if chosen or self.slot.default else None

    @property
    def options(self) -> Choices:
        offered = self.form.choices_for(self.name) or self.slot.inner(0, "").labels
        return {**offered, **{text: text for text in self.texts if text and text not in offered}}


def _as_shown(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _from_json(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return text


def _type_for_date(text: str) -> str:
    """A native date control blanks text that it cannot show."""
    with suppress(ValueError):
        if not text or str(date.fromisoformat(text)) == text:
            return "date"
    return "text"
