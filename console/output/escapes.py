"""Keeps the colours of terminal output, and drops its other escape sequences."""

import re
from typing import NamedTuple

_ESCAPE = re.compile(
    r"\x1b\[(?P<codes>[0-9;:]{0,100})m"
    r"|\x1b\[[0-?]*[ -/]*(?:[@-~]|$)"
    # Titles, links and the like, up to their terminator.
    r"|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)"
    r"|\x1b[ -/]*[0-~]?"
    r"|[\x01-\x08\x0b\x0c\x0e-\x1f\x7f]"
)
_SWITCHES = {1: "bold", 2: "dim", 3: "italic", 4: "underline", 7: "inverse", 9: "struck"}
_CUBE = (0, 95, 135, 175, 215, 255)


class Style(NamedTuple):
    # A number from 0 to 15, which the page's palette fills in, or "#rrggbb".
    colour: int | str | None = None
    ground: int | str | None = None
    marks: tuple[str, ...] = ()


PLAIN = Style()


class Span(NamedTuple):
    text: str
    style: Style


def visible(text: str) -> str:
    return _ESCAPE.sub("", text)


def spans_of(text: str, style: Style) -> tuple[list[Span], Style]:
    """Also returns the style in which the next line begins."""
    spans, done = [], 0
    for escape in _ESCAPE.finditer(text):
        spans.append(Span(text[done : escape.start()], style))
        done = escape.end()
        if escape["codes"] is not None:
            style = _restyled(style, escape["codes"])
    spans.append(Span(text[done:], style))
    return [span for span in spans if span.text], style


def _restyled(style: Style, parameters: str) -> Style:
    colour, ground, marks = style.colour, style.ground, set(style.marks)
    waiting = iter(parameters.split(";"))
    for parameter in waiting:
        code, *details = (int(each or 0) for each in parameter.split(":"))
        if code == 0:
            colour, ground, marks = None, None, set()
        elif code in _SWITCHES and details != [0]:
            marks.add(_SWITCHES[code])
        elif code in (4, 22, 23, 24, 27, 29):
            marks -= {"bold", "dim"} if code == 22 else {_SWITCHES[code % 20]}
        elif code in (38, 48, 58):
            if not details:
                details = [_number(next(waiting, ""))]
                details += [_number(next(waiting, "")) for _ in range(3 if details == [2] else 1)]
            colour = _extended(details) if code == 38 else colour
            ground = _extended(details) if code == 48 else ground
        elif 30 <= code <= 39 or 90 <= code <= 97:
            colour = _basic(code - 30)
        elif 40 <= code <= 49 or 100 <= code <= 107:
            ground = _basic(code - 40)
    return Style(colour, ground, tuple(sorted(marks)))


def _number(text: str) -> int:
    return int(text) if text.isdecimal() else 0


def _basic(code: int) -> int | None:
    return None if code == 9 else code if code < 8 else code - 52


def _extended(details: list[int]) -> int | str | None:
    """One of 256 colours, or red, green and blue."""
    index = details[-1]
    if max(details) > 255:
        return None
    if details[0] == 2 and len(details) > 3:
        parts = details[-3:]
    elif index < 16:
        return index
    elif index < 232:
        parts = [_CUBE[(index - 16) // place % 6] for place in (36, 6, 1)]
    else:
        parts = [8 + 10 * (index - 232)] * 3
    return f"#{bytes(parts).hex()}"
