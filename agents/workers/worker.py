"""Calls functions, one after another. It imports little, so that a fork of it is cheap."""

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

_IMPORTING = importlib.__file__


class StepFailed(Exception):
    """Its message says all: no traceback is printed."""


def serve(line: int, output: int) -> None:
    os.setsid()
    os.set_inheritable(line, False)
    for stream in (1, 2):
        os.dup2(output, stream)
    os.close(output)
    sys.stdout, sys.stderr = (
        os.fdopen(stream, "w", 1, "utf-8", "replace", closefd=False) for stream in (1, 2)
    )
    # So that `finally` blocks run, and drivers cancel their queries.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    code, surroundings, pid = Code(), Surroundings(), os.getpid()
    reply: dict[str, Any] = {"pid": pid}
    with suppress(EOFError, OSError, KeyboardInterrupt), open(line, "rb") as calls:
        while os.getpid() == pid:  # a function's own fork must not answer too
            os.write(line, json.dumps(reply).encode() + b"\n")
            if reply.get("spent"):
                return
            reply = _answer(code, surroundings, *pickle.load(calls))


def _answer(
    code: Code,
    surroundings: Surroundings,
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
        with surroundings.noting_reads():
            target = code.find(function)
        reply["outputs"] = _outputs(_awaited(target(*args, **kwargs)))
    except SystemExit as wish:
        if wish.code:
            reply["failure"] = f"It called sys.exit({wish.code!r})."
    except StepFailed as failure:
        reply["failure"] = str(failure)
    except BaseException as error:
        traceback.print_exception(type(error), error, _past_our_frames(error))
        reply["failure"] = traceback.format_exception_only(error)[-1].strip()
        reply["spent"] = isinstance(error, KeyboardInterrupt | ImportError | MemoryError)
    code.note_new_modules()
    sys.stdout.flush()
    sys.stderr.flush()
    # A thread that is left running would print into the next run's log, and see its values.
    reply["spent"] = reply.get("spent") or threading.active_count() > 1
    return reply


def _awaited(result: Any) -> Any:
    if isinstance(result, CoroutineType):
        import asyncio

        return asyncio.run(result)
    return result


def _outputs(result: Any) -> dict[str, str]:
    if isinstance(result, str | int | float):
        print(result)
    if not isinstance(result, dict):
        return {}
    return {
        str(name): json.dumps(value, default=str)
        if isinstance(value, bool | list | tuple | dict)
        else str(value)
        for name, value in result.items()
        if value is not None
    }


def _past_our_frames(error: BaseException) -> Any:
    frames, ours = error.__traceback__, (os.path.dirname(__file__), "<frozen importlib", _IMPORTING)  # noqa: PTH120
    while frames and frames.tb_frame.f_code.co_filename.startswith(ours):
        frames = frames.tb_next
    return frames
