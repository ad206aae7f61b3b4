import re
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from scheduling.shapes import Hint

_TAG = re.compile(r"\w[\w.:/-]*")


def _check(tag: str) -> str:
    if not _TAG.fullmatch(tag):
        raise ValueError("A tag is one word: letters and digits, with . : / - or _ among them.")
    return tag


Tag = Annotated[
    str,
    StringConstraints(strip_whitespace=True, to_lower=True, min_length=1, max_length=40),
    AfterValidator(_check),
]
Tags = Annotated[
    tuple[Tag, ...],
    Field(max_length=20),
    AfterValidator(lambda tags: tuple(dict.fromkeys(tags))),
    Hint(widget="lines"),
]


def spaced(*tags: str) -> str:
    """As they are stored: with a space on either side of each, so that a search finds it whole."""
    return f" {' '.join(tags)} " if tags else ""
