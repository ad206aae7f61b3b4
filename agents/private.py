"""`rota agent --url`: an agent that loads no Django, and needs no database and no key."""

import asyncio
import hashlib
import os
import re
import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from agents.folder import Folder, Occupied
from agents.links import Dismissed
from agents.links.address import Address
from agents.links.https import HttpsLink
from agents.machine import home
from agents.running import add_options, work
from scheduling.logbook import start_logging


def main(arguments: Sequence[str]) -> None:
    parser = ArgumentParser("rota agent", description="Runs a private agent.")
    add_options(parser)
    options = parser.parse_args(arguments)
    token = os.environ.pop("ROTA_AGENT_TOKEN", "").strip()
    if not re.fullmatch(r"[\w-]+", token, re.ASCII):
        parser.error("set ROTA_AGENT_TOKEN to the token from the console's Agents page")
    try:
        address = Address(options.url, options.ca_file)
    except ValueError as error:
        parser.error(str(error))
    # Stored results make sense only to the console and the agent that they were meant for.
    path = options.path or home() / "agents" / hashlib.sha256(token.encode()).hexdigest()[:12]
    try:
        if not options.path:
            home().mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = Folder(path)
    except OSError as error:
        sys.exit(f"rota: Cannot write to the agent's folder {path}: {error.strerror}.")
    except Occupied as error:
        sys.exit(f"rota: {error}")
    start_logging()
    try:
        asyncio.run(work(HttpsLink(address, token), folder, options.capacity, options.users))
    except Dismissed as error:
        sys.exit(f"rota: {error}")
