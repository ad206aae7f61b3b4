"""Sends a message through the server that a URL such as ROTA_EMAIL_URL names."""

import smtplib
import socket
import ssl
from collections.abc import Sequence
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from urllib.parse import parse_qs, unquote, urlsplit

_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
_TIMEOUT = 60


class MailError(Exception):
    pass


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    sender: str
    user: str
    password: str = field(repr=False)

    @classmethod
    def at(cls, url: str) -> "MailServer":
        if not url:
            raise MailError("No mail server is set. An administrator sets ROTA_EMAIL_URL.")
        try:
            parts = urlsplit(url)
            if parts.scheme not in _PORTS or not parts.hostname:
                raise ValueError
            port = _PORTS[parts.scheme] if parts.port is None else parts.port
            user, password = unquote(parts.username or ""), unquote(parts.password or "")
            fallback = user if "@" in user else f"rota@{socket.gethostname()}"
            sender = parse_qs(parts.query.replace("+", "%2B")).get("from", [fallback])[0]
            return cls(parts.scheme, parts.hostname, port, sender, user, password)
        except ValueError:
            raise MailError(
                "ROTA_EMAIL_URL must look like smtp+tls://user:password@host?from=rota@example.com "
                "(or start with smtp:// or smtp+ssl://)."
            ) from None

    def send(self, message: EmailMessage) -> None:
        """Raises `MailError` unless the server takes it for every recipient."""
        message["From"], message["Date"] = self.sender, formatdate(usegmt=True)
        message["Message-ID"] = make_msgid(domain=socket.gethostname())
        try:
            with self._connect() as server:
                if self.scheme == "smtp+tls":
                    server.starttls(context=ssl.create_default_context())
                if self.user:
                    server.login(self.user, self.password)
                refused = server.send_message(message)
        except smtplib.SMTPRecipientsRefused as error:
            refused = error.recipients
        except UnicodeEncodeError:
            raise MailError("The user and password in ROTA_EMAIL_URL must be ASCII.") from None
        except OSError as error:
            raise MailError(f"The mail server {self.host} did not take it: {error}") from None
        if refused:
            raise MailError(f"The mail server refused these recipients: {', '.join(refused)}.")

    def _connect(self) -> smtplib.SMTP:
        # Left to itself, smtplib would wait on DNS for this machine's full name.
        address = self.host, self.port, socket.gethostname()
        if self.scheme == "smtp+ssl":
            context = ssl.create_default_context()
            return smtplib.SMTP_SSL(*address, timeout=_TIMEOUT, context=context)
        return smtplib.SMTP(*address, timeout=_TIMEOUT)


def compose(recipients: Sequence[str], subject: str, body: str) -> EmailMessage:
    message = EmailMessage()
    message["To"] = ", ".join(recipients)
    # A zero-width space keeps “=?” from being read as an encoded word, which may hide a new line.
    message["Subject"] = " ".join(subject.splitlines()).replace("=?", "=\u200b?")
    message.set_content(body, cte="quoted-printable")
    return message
