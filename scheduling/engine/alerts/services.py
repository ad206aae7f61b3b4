"""Channels, through apprise. It is slow to load, and so is imported only here and on use."""

import logging
import re
from typing import TYPE_CHECKING

from scheduling.engine.alerts.letters import Letter

if TYPE_CHECKING:
    from apprise import NotifyBase

TIMEOUT_SECONDS = 60
# The modules of the plugins that run a program, or use a desktop, device or log, on this machine.
_LOCAL = {"blink1", "cups", "dbus", "glib", "gnome", "macosx", "swiftdialog", "syslog", "windows"}
# What chat services would read as a call to a person or to a whole room.
_MENTION = re.compile(r"<(?=[!@#])|@(?=everyone|here|channel|all|room)", re.IGNORECASE)


class ServiceError(Exception):
    """Its text never quotes the URL."""


def service_at(url: str) -> "NotifyBase":
    from apprise import Apprise, AppriseAsset

    # What it logs may quote a URL.
    logging.getLogger("apprise").propagate = False
    asset = AppriseAsset(
        app_id="Rota",
        app_desc="Rota",
        http_redirects=False,
        reject_path="*",
        service_timeout=TIMEOUT_SECONDS,
    )
    service = Apprise.instantiate(url, asset=asset)
    if service is None:
        raise ServiceError(
            "Apprise cannot use this URL. Write it like slack://TokenA/TokenB/TokenC or"
            " jsons://host/path; it may not name a file."
        )
    if _LOCAL & set(type(service).__module__.split(".")):
        raise ServiceError("This service acts on the console's own machine, and is not allowed.")
    return service


def notify(url: str, letter: Letter) -> None:
    from apprise import Apprise, NotifyFormat

    service = service_at(url)
    title, body = (_MENTION.sub("\\g<0>\u200b", text) for text in (letter.title, letter.body))
    result = Apprise(service, asset=service.asset).notify(
        body, title, letter.tone, NotifyFormat.TEXT, log_level=logging.WARNING
    )
    if not result:
        status = re.search(r"error=(\d{3})\b", " ".join(entry.message for entry in result.logs()))
        cause = f"answered with HTTP status {status[1]}" if status else "did not take the message"
        raise ServiceError(f"{service.service_name} {cause}.")
