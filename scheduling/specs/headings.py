"""The headings under which the editors of operations and jobs fold their rarer fields."""

from enum import StrEnum


class Heading(StrEnum):
    """In the order in which forms show them."""

    WORK = "How it runs"
    STARTING = "When it starts"
    ORDER = "Overlap and queueing"
    FAILURE = "Timeouts and retries"
    OUTCOME = "After a run"
    PLACE = "Where it runs"
