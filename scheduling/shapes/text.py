from typing import Annotated

from pydantic import AfterValidator, StringConstraints

from scheduling.shapes.base import Hint


class Unquoted(str):
    """Text that a file left without quotes, and so may have meant as a number or a truth."""


def listed(value: object) -> object:
    """One text, where a list of them is expected. Commas in it separate nothing."""
    return [value] if isinstance(value, str) else value


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("Text cannot hold a NUL character.")
    # Browsers and Windows end lines with CR LF, and a shell reads the CR as part of a word.
    return text.replace("\r\n", "\n")


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("This is required.")
    return text


def _name(text: str) -> str:
    if not text.isprintable():
        raise ValueError("A name is one line of visible characters.")
    return text


Text = Annotated[str, StringConstraints(max_length=65_536), AfterValidator(_storable)]
Code = Annotated[Text, AfterValidator(_not_blank)]
Description = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=2_000),
    AfterValidator(_storable),
    Hint(widget="textarea"),
]
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=100),
    AfterValidator(_name),
]
