"""Hands letters to the mail server, a channel or the log. It makes no query while it waits."""

import json
import logging
from collections.abc import Callable, Sequence
from functools import partial

from django.conf import settings

from scheduling.engine.alerts.letters import Letter, printable
from scheduling.engine.alerts.services import ServiceError, notify
from scheduling.mail import MailError, MailServer, compose
from scheduling.models import Channel
from scheduling.sealing import Unreadable, unseal

logger = logging.getLogger("rota.alerts")


def prepare(address: str, letters: Sequence[Letter]) -> Callable[[], str]:
    """A send, for any thread to make. It returns what went wrong, or a blank."""
    kind, _, name = address.partition(":")
    if kind == "channel":
        name = Channel.objects.filter(name=name).values_list("sealed_url", flat=True).first() or ""
    return partial(_send, _WAYS[kind], name, letters)


def _send(way: Callable[[str, Letter], None], target: str, letters: Sequence[Letter]) -> str:
    try:
        for letter in letters:
            way(target, letter)
    except (MailError, ServiceError) as error:
        return printable(str(error))
    except Unreadable:
        return "Its URL cannot be decrypted with this key. Enter it again."
    except Exception as error:  # a plugin's own; its text may quote the URL
        return f"Sending raised {type(error).__name__}."
    return ""


def _mail(recipient: str, letter: Letter) -> None:
    message = compose([recipient], f"[Rota] {letter.title}", letter.body)
    message["Auto-Submitted"] = "auto-generated"
    MailServer.at(settings.ROTA_EMAIL_URL).send(message)


def _channel(sealed_url: str, letter: Letter) -> None:
    notify(unseal(sealed_url), letter)


def _log(level: str, letter: Letter) -> None:
    # Quoted, so that a step's output cannot pass for a line of the service's own.
    body = json.dumps(letter.body, ensure_ascii=False)
    logger.log(logging.getLevelNamesMapping()[level.upper()], "%s: %s", letter.title, body)


_WAYS = {"email": _mail, "channel": _channel, "log": _log}
