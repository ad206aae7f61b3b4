"""What an import tells the person who asks for it."""

import re
from collections.abc import Iterator, Sequence

from django.conf import settings

from scheduling.files.crontab.definitions import CRON_PATH, recipients
from scheduling.files.crontab.reader import Entry
from scheduling.models import Agent
from scheduling.specs.crontab import CrontabSource

WAYS = (
    "Jobs are created paused, so that nothing runs twice. Take a line out of cron, then switch"
    " its job on.",
    "Each runs as its line's OS user, or fails: never as another.",
    f"Each runs by /bin/sh in that user's home, with PATH={CRON_PATH}, unless the file sets"
    " SHELL, HOME or PATH.",
    "Overlap is allowed, there is no catch-up of missed times, and there is no timeout.",
    "Any output is mailed to MAILTO, and is always kept in the run's log.",
    "@reboot runs once per boot of the machine.",
)
_NOT_FOLLOWED = ("RANDOM_DELAY", "MAILFROM", "CONTENT_TYPE", "CONTENT_TRANSFER_ENCODING")


def warnings(entry: Entry, source: CrontabSource, agents: Sequence[Agent]) -> Iterator[str]:
    """Where the job may not do what cron does. `agents` are those that may run it."""
    if not (user := entry.user or source.user):
        yield "No OS user was given, so commands will run as the agent's own."
    elif lacking := [agent.name for agent in agents if agent.boot_id and user not in agent.users]:
        yield (
            f"Runs as “{user}” will fail on {', '.join(lacking)} until the agent is started with"
            f" --allow-user {user}."
        )
    if not source.system and re.match(r"root[ \t]", entry.command):
        yield "The command starts with “root”. Is this a system crontab, with a user column?"
    addresses, others = recipients(entry)
    if others:
        yield f"MAILTO names “{others[0][:60]}”, which is no e-mail address and gets no mail."
    if addresses and not settings.ROTA_EMAIL_URL:
        yield "Mail to MAILTO will wait until a mail server is set in ROTA_EMAIL_URL."
    for name in _NOT_FOLLOWED:
        if name in entry.env:
            yield f"{name} reaches the command, but Rota does not follow it."
    ranges = re.findall(r"([0-9]+)-([0-9]+)", entry.expression)
    if any(int(low) > int(high) for low, high in ranges):
        yield "A range runs backwards. Rota wraps it around, which cron does not."
    if entry.stdin is not None and not re.search(r"[\s\w\"']$", entry.command):
        yield "An unescaped % cuts the command short, as in cron. The rest is its input."
