"""What every typed definition is built from: a base class, common fields and errors."""

from scheduling.shapes.base import (
    NOTHING,
    STORED,
    Hint,
    OneOf,
    Spec,
    part_of,
    stored,
    text_of,
    varied,
)
from scheduling.shapes.durations import Duration, format_duration, parse_duration
from scheduling.shapes.errors import Invalid, Path, Problem, blame, suggestion
from scheduling.shapes.memo import remembered, remembering
from scheduling.shapes.text import Code, Description, Name, Text, Unquoted, listed

__all__ = [
    "NOTHING",
    "STORED",
    "Code",
    "Description",
    "Duration",
    "Hint",
    "Invalid",
    "Name",
    "OneOf",
    "Path",
    "Problem",
    "Spec",
    "Text",
    "Unquoted",
    "blame",
    "format_duration",
    "listed",
    "parse_duration",
    "part_of",
    "remembered",
    "remembering",
    "stored",
    "suggestion",
    "text_of",
    "varied",
]
