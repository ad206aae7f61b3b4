"""Where the console listens."""

import ipaddress
import os
import socket
from argparse import ArgumentParser, ArgumentTypeError

from django.conf import settings
from django.core.management.base import CommandError

from scheduling.actions.first_administrator import issue_setup_token


def add_address(parser: ArgumentParser) -> None:
    def port(text: str) -> int:
        if not (text.isdecimal() and int(text) < 2**16):
            raise ArgumentTypeError("give a number from 0 to 65535")
        return int(text)

    parser.add_argument("--host", default="127.0.0.1", metavar="H", help="default: 127.0.0.1")
    parser.add_argument("--port", default=8000, type=port, metavar="P", help="default: 8000")


def listen(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listening = socket.create_server(address, family=family, backlog=2_048)
        # asyncio leaves this off here, and an answer's body would wait 40 ms behind its headers.
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listening
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "No such host"
        message = f"Cannot listen on {host}, port {port}: {cause}. Choose with --host and --port."
        raise CommandError(message) from None


def host_names(host: str, listening: socket.socket) -> list[str]:
    """What a browser may call this machine, besides the host of ROTA_URL."""
    names = [host]
    if _listens_everywhere(listening):
        import psutil

        links = [link for links in psutil.net_if_addrs().values() for link in links]
        names = [link.address for link in links if link.family == listening.family]
        names += [socket.gethostname(), socket.getfqdn()]
    return [_in_a_url(name) for name in names]


def served_url(host: str, listening: socket.socket) -> str:
    name = "localhost" if _listens_everywhere(listening) else _in_a_url(host)
    return settings.ROTA_URL or f"http://{name}:{listening.getsockname()[1]}"


def welcome(host: str, listening: socket.socket) -> str:
    url = served_url(host, listening)
    lines = [f"Rota is at {url}/ (data in {settings.ROTA_HOME})"]
    if token := issue_setup_token():
        link = f"{url}/setup/{token}/"  # `reverse` would load every page, and keep them
        lines += ["Open this one-time link to create the administrator:", f"  {link}"]
    return "\n".join(lines)


def _listens_everywhere(listening: socket.socket) -> bool:
    return ipaddress.ip_address(listening.getsockname()[0]).is_unspecified


def _in_a_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
