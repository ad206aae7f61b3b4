import os
import subprocess
import tempfile
import uuid
from contextlib import ExitStack
from pathlib import Path

from agents.processes.families import MARK, Family
from agents.processes.pipes import OutputPipe
from agents.processes.reaper import describe_exit
from agents.processes.stopping import stop
from agents.steps.outputs import TOO_MUCH
from agents.turn import Outcome, Turn
from scheduling.specs.steps import CommandStep
from scheduling.specs.values import MOST_VALUE_BYTES

# For the end of a pipeline, such as a `tee`, to write out what it has.
_LINGER = 1


async def run(step: CommandStep, turn: Turn) -> Outcome:
    family, pipe = Family(uuid.uuid4().hex), OutputPipe(turn.hear)
    handed_on = turn.scratch_file("values")
    try:
        async with turn.working_in(family):
            try:
                process = _start(step, turn, pipe, {MARK: family.mark, "ROTA_OUTPUT": handed_on})
            finally:
                pipe.listen()
            family.leader = process.pid
            turn.guard(family)
            code = await turn.workshop.reaper.exit_of(process)
            turn.on_stop = None
            if not (turn.stopped or await pipe.ends_within(_LINGER)) and await stop(family):
                turn.say("The command left processes that held its output open. They were stopped.")
        pipe.drain()
    finally:
        pipe.close()
    failure = "" if code in step.success_codes else f"The command {describe_exit(code)}."
    try:
        return Outcome(failure, code, _read_values(handed_on))
    except ValueError as error:
        return Outcome(failure or str(error), code)


def _start(
    step: CommandStep, turn: Turn, pipe: OutputPipe, extra: dict[str, str]
) -> "subprocess.Popen[bytes]":
    argv = ("/bin/sh", "-c", step.command, "sh") if step.command else step.argv
    home = turn.workshop.basics["HOME"]
    directory = home
    if step.directory not in (None, "~"):
        directory = str(Path(home, str(step.directory).removeprefix("~/")))
    with ExitStack() as stack:
        stdin = subprocess.DEVNULL
        if step.stdin:  # a file, so that a command which never reads holds nothing up
            file = stack.enter_context(tempfile.TemporaryFile(dir=turn.workshop.scratch))
            os.pwrite(stdin := file.fileno(), step.stdin.encode(), 0)
        try:
            return subprocess.Popen(
                (*argv, *turn.brief.request.arguments),
                stdin=stdin,
                stdout=pipe.writer,
                stderr=pipe.writer,
                cwd=directory,
                env=turn.environment() | extra,
                start_new_session=True,
            )
        except OSError as error:
            culprit = "enter the directory" if error.filename == directory else "start"
            name = error.filename or argv[0]
            raise OSError(f"The agent could not {culprit} “{name}”: {error.strerror}.") from None


def _read_values(path: str) -> dict[str, str]:
    # Opening a named pipe that the command had put there would hold up the whole agent.
    if not os.path.isfile(path):  # noqa: PTH113 (several times quicker, and asked of every step)
        return {}
    with Path(path).open(encoding="utf-8", errors="replace") as file:
        text = file.read(MOST_VALUE_BYTES + 1)
    Path(path).unlink()
    if len(text) > MOST_VALUE_BYTES:
        raise ValueError(TOO_MUCH)
    lines = [line.partition("=") for line in text.split("\n") if line.strip()]
    if not all(sign for _, sign, _ in lines):
        raise ValueError("Each line that it writes to $ROTA_OUTPUT must read NAME=value.")
    return {name.strip(): value for name, _, value in lines}
