"""Calls functions, one after another.

It imports nothing of Rota's, so that a fork of it is cheap. `asyncio` brings along the parts of
the standard library that most code needs, so that a function's module is soon loaded.
"""

import asyncio
import importlib
import json
import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import suppress
from types import CoroutineType
from typing import Any

from agents.workers.code import Code
from agents.workers.surroundings import Surroundings

# The reply to most calls.
DONE = b"{}\n"

_IMPORTING = importlib.__file__
_BUILT_IN = "agents.clients."
# More than the agent accepts of either, so that it can say so, but too little to burden it.
_LONGEST_TEXT = 2**17
# Seconds that threads which were left running have to end.
_LAST_ORDERS = 10


class StepFailed(Exception):
    """Its message says all: no traceback is printed."""


def serve(line: int, output: int) -> None:
    os.setsid()
    os.set_inheritable(line, False)
    for stream in (1, 2):
        os.dup2(output, stream)
    os.close(output)
    streams = sys.stdout, sys.stderr = [
        os.fdopen(stream, "w", 1, "utf-8", "replace", closefd=False) for stream in (1, 2)
    ]
    # So that `finally` blocks run, and drivers cancel their queries.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    code, surroundings, pid = Code(), Surroundings(), os.getpid()
    reply: dict[str, Any] = {"pid": pid}
    with suppress(EOFError, OSError, KeyboardInterrupt), open(line, "rb") as calls:
        while os.getpid() == pid:  # a function's own fork must not answer too
            os.write(line, json.dumps(reply).encode() + b"\n" if reply else DONE)
            if reply.get("spent"):
                break
            tell_loaded = line if "pid" in reply else None
            reply = _answer(code, surroundings, tell_loaded, *pickle.load(calls))
            for each in streams:
                if not each.closed:
                    each.flush()
            if streams[0].closed or streams[1].closed or _has_company():
                reply["spent"] = True
    signal.alarm(_LAST_ORDERS)


def _has_company() -> bool:
    """What is left running would print into the next run's log, and might see its values."""
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return threading.active_count() > 1
    return True


def _answer(
    code: Code,
    surroundings: Surroundings,
    tell_loaded: int | None,
    function: str,
    args: list[Any],
    kwargs: dict[str, Any],
    environment: dict[str, str],
) -> dict[str, Any]:
    if code.has_changed() or surroundings.would_mislead(environment):
        return {"stale": True, "spent": True}
    surroundings.enter(environment)
    reply: dict[str, Any] = {}
    try:
        if (target := code.known(function)) is None:
            with surroundings.noting_reads():
                target = code.find(function)
        if tell_loaded is not None:
            os.write(tell_loaded, b'{"loaded": true}\n')
        if (result := target(*args, **kwargs)) is not None:
            reply["outputs"] = _outputs(_awaited(result))
    except SystemExit as wish:
        if wish.code:
            reply["failure"] = f"It called sys.exit({wish.code!r})."
    except StepFailed as failure:
        reply["failure"] = str(failure)
    except BaseException as error:
        if not (isinstance(error, KeyboardInterrupt) and function.startswith(_BUILT_IN)):
            _print_traceback(error)
        reply["failure"] = _headline(error)
        reply["spent"] = isinstance(error, KeyboardInterrupt | ImportError | MemoryError)
    code.note_new_modules()
    if "failure" in reply:
        reply["failure"] = reply["failure"][:_LONGEST_TEXT]
    return reply


def _awaited(result: Any) -> Any:
    if isinstance(result, CoroutineType):
        return asyncio.run(result)
    return result


def _outputs(result: Any) -> dict[str, str]:
    if isinstance(result, str | int | float):
        print(result)
    if not isinstance(result, dict):
        return {}
    outputs, room = {}, _LONGEST_TEXT
    for name, value in result.items():
        if value is not None and room > 0:
            is_data = isinstance(value, bool | list | tuple | dict)
            text = (json.dumps(value, default=str) if is_data else str(value))[:room]
            outputs[str(name)] = text
            room -= len(str(name)) + len(text)
    return outputs


def _headline(error: BaseException) -> str:
    """Not the source that a syntax error quotes before it, nor the notes after it."""
    lines = traceback.format_exception_only(error)
    return next(line for line in lines if not line.startswith(" ")).strip()


def _print_traceback(error: BaseException) -> None:
    frames, ours = error.__traceback__, (os.path.dirname(__file__), "<frozen importlib", _IMPORTING)  # noqa: PTH120
    while frames and frames.tb_frame.f_code.co_filename.startswith(ours):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
