import asyncio
import logging
import signal
from argparse import ArgumentParser, ArgumentTypeError
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from agents.agent import Agent
from agents.folder import Folder, Occupied
from agents.links.database import DatabaseLink
from agents.machine import default_capacity
from scheduling import pulse
from scheduling.installation.folder import writing
from scheduling.management.base import RotaCommand
from scheduling.shapes import format_duration

PATIENCE = timedelta(seconds=30)
_MOST_CAPACITY = 1_000

logger = logging.getLogger("rota.agent")


def add_capacity(parser: ArgumentParser) -> None:
    def capacity(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= _MOST_CAPACITY):
            raise ArgumentTypeError(f"give a number from 1 to {_MOST_CAPACITY:,}")
        return int(text)

    parser.add_argument(
        "--capacity",
        type=capacity,
        default=default_capacity(),
        metavar="N",
        help="how many runs at once (default: twice the CPUs)",
    )


def _own_folder(text: str) -> Path:
    """An agent clears out parts of its folder, so it must not be given somebody's files."""
    path = Path(text).resolve()
    if any(path.glob("*")) and not (path / "agent.lock").exists():
        raise ArgumentTypeError(f"{path} holds other files; give a new or empty folder")
    return path


class Command(RotaCommand):
    help = "Runs the built-in agent, which carries out runs on this machine."
    creates_database = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_capacity(parser)
        parser.add_argument(
            "--folder",
            dest="path",
            type=_own_folder,
            metavar="DIR",
            help="for its identity and scratch files: a second agent needs its own",
        )

    def handle(self, *, capacity: int, path: Path | None, **_: Any) -> None:
        pulse.watch_parent()
        path = path or settings.ROTA_HOME / "agent"
        try:
            with writing(f"the agent's folder {path}"):
                folder = Folder(path)
        except Occupied as error:
            raise CommandError(str(error)) from None
        asyncio.run(_work(folder, capacity))


async def _work(folder: Folder, capacity: int) -> None:
    agent, loop = Agent(DatabaseLink(), folder, capacity), asyncio.get_running_loop()

    def leave_at_once() -> None:
        agent.leave(timedelta())

    def leave() -> None:
        if pulse.orphaned.is_set():
            return leave_at_once()
        if agent.running and not agent.leaving:
            logger.info(
                "Waiting up to %s for %s running run(s); Ctrl-C again cancels them",
                *(format_duration(PATIENCE), agent.running),
            )
        if not pulse.supervised():
            loop.add_signal_handler(signal.SIGINT, leave_at_once)
        return agent.leave(PATIENCE)

    loop.add_signal_handler(signal.SIGTERM, leave)
    loop.add_signal_handler(signal.SIGQUIT, leave_at_once)
    # The terminal's Ctrl-C reaches `serve` too, and that decides what it means.
    loop.add_signal_handler(signal.SIGINT, (lambda: None) if pulse.supervised() else leave)
    if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # not under `serve` or `nohup`
        loop.add_signal_handler(signal.SIGHUP, leave)
    await agent.run()
