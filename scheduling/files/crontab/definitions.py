"""The operation, schedule and job that keep one crontab line's ways."""

import re
from contextlib import suppress
from itertools import dropwhile
from typing import NamedTuple

from scheduling.files.crontab.reader import Entry
from scheduling.specs import JobSpec, OperationSpec, ScheduleSpec
from scheduling.specs.crontab import CrontabSource
from scheduling.specs.steps.email import check_address, split_addresses

CRON_PATH = "/usr/bin:/bin"

# Words that lead up to the program which a job is better known by.
_PREAMBLE = re.compile(
    r"env|nice|ionice|nohup|exec|sudo|timeout|chronic|flock|(ba|da|z)?sh|python[0-9.]*|php[0-9.]*"
    r"|perl|ruby|node|-.*|[0-9.]+[smhd]?|.*\.lock"
)
_ASIDES = ("cd", "test", "[", ".", "source", "sleep", "export", "command")


class Definitions(NamedTuple):
    operation: OperationSpec
    schedule: ScheduleSpec
    job: JobSpec


def define(entry: Entry, name: str, source: CrontabSource, machine_zone: str) -> Definitions:
    """Raises `Invalid`."""
    variables = {"PATH": CRON_PATH} | entry.env
    variables.pop("LOGNAME", None)  # cron does not let a crontab set it
    if entry.timezone and entry.timezone != machine_zone:
        variables.setdefault("TZ", machine_zone)  # CRON_TZ moves the times alone
    step = {
        "name": "run",
        "kind": "command",
        "command": entry.command,
        "stdin": entry.stdin,
        "user": entry.user or source.user,
        "shell": entry.env.get("SHELL") or None,
        "environment": variables,
    }
    named = {"name": name, "description": entry.description[:2_000]}
    # On the operation, so that Run now reaches the same machine.
    ways = {"overlap": "allow", "timeout": "unlimited", **source.placement.dump()}
    zone = entry.timezone or source.timezone
    job = {"operation": name, "schedule": name, "missed": "none"}
    return Definitions(
        OperationSpec.parse({**named, **ways, "steps": [step]}),
        ScheduleSpec.parse({"name": name, "triggers": [entry.trigger], "timezone": zone}),
        JobSpec.parse({**named, **job, "mail_output_to": recipients(entry)[0]}),
    )


def recipients(entry: Entry) -> tuple[list[str], list[str]]:
    """Those in MAILTO that are e-mail addresses, and the others."""
    named = [word for each in split_addresses(entry.env.get("MAILTO", "")) for word in each.split()]
    addresses = []
    for each in named[:100]:
        with suppress(ValueError):
            addresses.append(check_address(each))
    return addresses, [each for each in named if each not in addresses]


def name_for(entry: Entry) -> str:
    """After its program, and that program's first argument if it is a plain word."""
    for part in re.split(r"&&|\|\||[;|]", entry.command[:1_000]):
        words = [word.strip("\"'(){}") for word in re.split(r"[#<>]", part)[0].split()]
        words = [word for word in words if word and "=" not in word]
        if not words or words[0] in _ASIDES:
            continue
        words = [word.rstrip("/").rpartition("/")[2] for word in words]
        words = list(dropwhile(_PREAMBLE.fullmatch, words))
        if words and words[0] and words[0].isprintable():
            plain = [word for word in words[1:2] if re.fullmatch(r"[^\W\d][\w-]*", word)]
            return " ".join([words[0], *plain])[:60]
    return f"line {entry.line}"
