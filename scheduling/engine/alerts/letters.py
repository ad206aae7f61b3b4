"""The words that a message or a digest is sent in."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings

from scheduling.engine.logs import Log, read_log
from scheduling.models import Attempt, Message

TAIL_LINES, TAIL_CHARACTERS = 20, 1_500
MOST_LISTED = 20
MOST_OUTPUT = 2**18
_LONGEST_REASON = 500
# A terminal's escape sequences, and control characters other than tab and new line.
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# What a progress bar has drawn over.
_OVERWRITTEN = re.compile(r"^.*\r(?=[^\r\n])", re.MULTILINE)


class Letter(NamedTuple):
    tone: str
    title: str
    body: str


def letter_of(message: Message, *, quote_log: bool = True) -> Letter:
    parts = [printable(message.reason)[:_LONGEST_REASON], link_to(message.path)]
    if message.is_output and message.run_id:
        parts.insert(0, _output(message.run_id))
    elif quote_log and message.run_id and (tail := log_tail(message.run_id)):
        parts.append(f"The end of its log:\n{tail}")
    return Letter(message.tone, message.title, "\n\n".join(parts))


def digest_of(messages: Sequence[Message]) -> Letter:
    """The gravest come first, so that successes cannot crowd them out."""
    ranked = sorted(messages, key=lambda message: Message.Tone.values.index(message.tone))
    lines = [
        f"{each.title}: {' '.join(printable(each.reason).split())[:200]}\n{link_to(each.path)}"
        for each in ranked[:MOST_LISTED]
    ]
    if (more := len(ranked) - MOST_LISTED) > 0:
        lines.append(f"And {more:,} more: {link_to('/runs/')}")
    title = f"{len(ranked):,} alerts: {ranked[0].title}, and others"
    return Letter(ranked[0].tone, title, "\n\n".join(lines))


def log_tail(run_id: int) -> str:
    text = _OVERWRITTEN.sub("", _end_of_log(run_id, 4 * TAIL_CHARACTERS).text)
    return "\n".join(printable(text).splitlines()[-TAIL_LINES:])[-TAIL_CHARACTERS:]


def _output(run_id: int) -> str:
    log = _end_of_log(run_id, MOST_OUTPUT)
    return ("[The start is on the run's page.]\n" if log.start else "") + printable(log.text)


def _end_of_log(run_id: int, size: int) -> Log:
    attempt = Attempt.objects.filter(run=run_id).order_by("-number").only("pk").first()
    return read_log(attempt.pk, last=size) if attempt else Log([], 0, 0)


def link_to(path: str) -> str:
    return f"{settings.ROTA_URL or settings.ROTA_SERVED_URL}{path}"


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)
