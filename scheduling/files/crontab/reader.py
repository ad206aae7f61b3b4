"""Reads a crontab as crontab(5) describes it. Needs no database."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple

from scheduling.recurrence import Timing
from scheduling.recurrence.zones import zone_name
from scheduling.shapes import Invalid
from scheduling.specs.steps.command import check_user

MOST_LINES, MOST_JOBS, MOST_VARIABLES = 20_000, 1_000, 200
REBOOT = "@reboot"

_BLANKS = " \t"
_SETTING = re.compile(r"""("[^"=]+"|'[^'=]+'|[^ \t="']+)[ \t]*=(.*)""")
# cronie lets a line start with "-", to keep it out of the system's log.
_STARTS_AS_A_JOB = re.compile(r"-?[0-9*@~]")
_ESCAPE_OR_PERCENT = re.compile(r"\\.|%")
_LEGEND = re.compile(r"m(in(ute)?)?\s+h(our)?\s|[|.*\s-]*$|[|.*].*-{3}", re.IGNORECASE)
_ANY_DAY = datetime(2030, 1, 1, tzinfo=UTC)


class Entry(NamedTuple):
    line: int
    expression: str
    timezone: str | None
    user: str | None
    command: str
    stdin: str | None
    env: dict[str, str]
    description: str = ""

    @property
    def trigger(self) -> dict[str, Any]:
        if self.expression.lower() == REBOOT:
            return {"kind": "startup", "on": "boot"}
        return {"kind": "cron", "expression": self.expression}


class Remark(NamedTuple):
    line: int
    why: str


@dataclass
class Crontab:
    entries: list[Entry] = field(default_factory=list)
    problems: list[Remark] = field(default_factory=list)


def read_crontab(text: str, *, system: bool) -> Crontab:
    """A bad line is one of its problems. Raises `Invalid` only for a file past the limits."""
    lines = re.split(r"\r?\n|\r", text.removeprefix("\ufeff"), maxsplit=MOST_LINES)
    if len(lines) > MOST_LINES and lines[-1]:
        raise _past_limit(MOST_LINES, "lines")
    reader = _Reader(system)
    for number, line in enumerate(lines, 1):
        reader.read(number, line.lstrip(_BLANKS))
    return reader.crontab


class _Reader:
    def __init__(self, system: bool) -> None:
        self.crontab, self._system = Crontab(), system
        self._env: dict[str, str] = {}
        self._zone: str | None = None
        self._unknown_zone_at = 0
        self._comments: list[str] = []

    def read(self, number: int, line: str) -> None:
        if line.startswith("#"):
            return self._comment(line.lstrip("#").strip())
        try:
            if setting := _SETTING.fullmatch(line):
                self._set(number, _unquoted(setting[1]), _unquoted(setting[2].strip(_BLANKS)))
            elif line:
                self.crontab.entries.append(self._entry(number, line))
        except ValueError as error:
            self.crontab.problems.append(Remark(number, str(error)))
        self._comments = []
        if len(self.crontab.entries) > MOST_JOBS:
            raise _past_limit(MOST_JOBS, "jobs")
        if len(self._env) > MOST_VARIABLES:
            raise _past_limit(MOST_VARIABLES, "variables")
        return None

    def _comment(self, text: str) -> None:
        """What stands above a line that was commented out describes that line."""
        if re.match(r"@[a-z]+[ \t]|([0-9*][^ \t]*[ \t]+){2}[0-9*]", text):
            self._comments = []
        elif not _LEGEND.match(text[:200]):
            self._comments.append(text.replace("\0", ""))

    def _set(self, number: int, name: str, value: str) -> None:
        if name != "CRON_TZ":
            self._env = self._env | {name: value}
            return
        self._unknown_zone_at = number
        self._zone = zone_name(value.removeprefix(":")) if value else None
        self._unknown_zone_at = 0

    def _entry(self, number: int, line: str) -> Entry:
        if not _STARTS_AS_A_JOB.match(line):
            advice = " Cron knows no “export”: write NAME=value." * line.startswith("export ")
            raise ValueError(f"This is neither a setting nor a job.{advice}")
        line = line.removeprefix("-")
        count = 1 if line.startswith("@") else 5
        words = [word for word in re.split(r"[ \t]+", line, maxsplit=count + self._system) if word]
        times, rest = words[:count], words[count:]
        if len(times) < count:
            raise ValueError("A job starts with five time fields, or a name such as @daily.")
        expression = " ".join(times)
        if expression.lower() != REBOOT and (fault := _fault_in(expression)):
            raise ValueError(fault)
        if rest and re.match(r"(\*(/[0-9]+)?|\?)([ \t]|$)", rest[0]):
            raise ValueError("This has more than the five time fields that cron reads.")
        command, stdin = _split_input(rest[-1]) if len(rest) > self._system else ("", None)
        if not command:
            raise ValueError(
                "There is no command. In a system crontab it follows the user's name."
                if self._system
                else "There is no command."
            )
        user = check_user(rest[0]) if self._system else None
        if self._unknown_zone_at:
            raise ValueError(f"Its zone, set on line {self._unknown_zone_at}, is unknown.")
        description = "\n".join(self._comments)
        return Entry(number, expression, self._zone, user, command, stdin, self._env, description)


@lru_cache(maxsize=1_024)
def _fault_in(expression: str) -> str:
    if not (expression.isascii() and expression.isprintable()):
        odd = next(each for each in expression if not " " <= each <= "~")
        return f"Its time fields hold the character U+{ord(odd):04X}, which cron does not read."
    if "~" in expression:
        return "Rota picks no random times. Put a number in place of the range with “~”."
    try:
        triggers = [{"kind": "cron", "expression": expression}]
        Timing.parse({"triggers": triggers, "timezone": "UTC"}).check(_ANY_DAY)
    except Invalid as error:
        cause = error.problems[0].message
        parked = " If that is meant to park the line, add it as an operation with no schedule."
        return cause + parked * ("never fires" in cause)
    return ""


def _split_input(text: str) -> tuple[str, str | None]:
    """A backslash takes the next character with it, so in `\\\\%` the % is not escaped."""
    marked = _ESCAPE_OR_PERCENT.sub(lambda m: {"%": "\n", "\\%": "%"}.get(m[0], m[0]), text)
    command, percent, stdin = marked.partition("\n")
    return command.strip(_BLANKS), stdin.removesuffix("\n") + "\n" if percent else None


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _past_limit(most: int, things: str) -> Invalid:
    return Invalid.at(message=f"A crontab may have at most {most:,} {things}. Split the file.")
