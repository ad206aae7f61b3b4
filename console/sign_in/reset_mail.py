import logging
import threading

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.utils.http import urlsafe_base64_encode

from console.sign_in.links import public_link
from scheduling.mail import MailError, MailServer, compose
from scheduling.models import User

_LETTER = """\
Somebody asked for a new password for the Rota account “{name}”. To choose one, open:

{link}

The link works once, within {minutes} minutes. If you did not ask, ignore this message.
"""

logger = logging.getLogger("rota.web")


def mail_reset_links(address: str) -> None:
    """Sends from a thread: waiting for the mail server would tell which addresses are known."""
    for user in User.objects.filter(email__iexact=address, is_active=True, identity=None):
        number = urlsafe_base64_encode(str(user.pk).encode())
        link = public_link("password-reset", number, default_token_generator.make_token(user))
        minutes = settings.PASSWORD_RESET_TIMEOUT // 60
        letter = _LETTER.format(name=user.username, link=link, minutes=minutes)
        threading.Thread(target=_send, args=(user.email, letter), name="reset mail").start()


def _send(address: str, letter: str) -> None:
    try:
        MailServer.at(settings.ROTA_EMAIL_URL).send(
            compose([address], "Your Rota password", letter)
        )
    except MailError as error:
        logger.error("A link to reset a password could not be sent. %s", error)
