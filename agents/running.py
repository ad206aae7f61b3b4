"""What `rota agent` does over either link: its options, its folder and its signals."""

import asyncio
import logging
import signal
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from agents.agent import Agent
from agents.folder import Folder
from agents.links import Link
from agents.machine import default_capacity
from agents.users import add_allowed_users
from scheduling import pulse
from scheduling.shapes import format_duration
from scheduling.specs import OperationSpec, RunRequest
from scheduling.specs.inputs import Inputs
from scheduling.warmth import warm_up
from scheduling.wire import MOST_CAPACITY

PATIENCE = timedelta(seconds=30)

logger = logging.getLogger("rota.agent")


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--url", help="the console, for a private agent; its token goes in ROTA_AGENT_TOKEN"
    )
    parser.add_argument(
        "--ca-file", metavar="FILE", help="with --url: the private CA that vouches for the console"
    )
    add_capacity(parser)
    add_allowed_users(parser)
    parser.add_argument(
        "--folder",
        dest="path",
        type=_own_folder,
        metavar="DIR",
        help="for its identity and scratch files: a second agent needs its own",
    )


def add_capacity(parser: ArgumentParser) -> None:
    def capacity(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= MOST_CAPACITY):
            raise ArgumentTypeError(f"give a number from 1 to {MOST_CAPACITY:,}")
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


async def work(link: Link, folder: Folder, capacity: int, users: Sequence[str]) -> None:
    """Until a signal ends it. Raises `Dismissed`."""
    warm_up(OperationSpec, RunRequest, Inputs)
    agent, loop = Agent(link, folder, capacity, users), asyncio.get_running_loop()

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
