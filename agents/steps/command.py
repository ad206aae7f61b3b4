import os
import subprocess
import tempfile
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from agents.processes.exits import describe_exit
from agents.processes.families import MARK, Family
from agents.processes.pipes import OutputPipe
from agents.processes.stopping import stop
from agents.steps.other_user import values_file
from agents.steps.outputs import TOO_MUCH
from agents.turn import Outcome, Turn
from agents.users import Account, account_of
from scheduling.specs.steps import CommandStep
from scheduling.specs.values import MOST_VALUE_BYTES

# For the end of a pipeline, such as a `tee`, to write out what it has.
_LINGER = 1


async def run(step: CommandStep, turn: Turn) -> Outcome:
    account = account_of(step.user, turn.workshop.users) if step.user else None
    if account and account.is_another:
        with values_file(account) as (path, descriptor):
            return await _run(step, turn, account, path, lambda: _read_open(descriptor))
    path = turn.scratch_file("values")
    return await _run(step, turn, account, path, lambda: _read_own(path))


async def _run(
    step: CommandStep, turn: Turn, account: Account | None, handed_on: str, read: Callable[[], str]
) -> Outcome:
    family = Family(uuid.uuid4().hex, starting=True)
    variables = _variables(step, turn, account) | {MARK: family.mark, "ROTA_OUTPUT": handed_on}
    pipe = OutputPipe(turn.hear)

    def see_through() -> int:
        turn.result.started_at = turn.workshop.now()
        try:
            process = _start(step, turn, account, pipe, variables)
            family.leader = process.pid
        finally:
            family.starting = False
            pipe.let_go()
        turn.guard(family)
        return process.wait()

    try:
        async with turn.working_in(family):
            code = await turn.workshop.minders.mind(see_through)
            turn.on_stop = None
            if not (turn.stopped or await pipe.ends_within(_LINGER)) and await stop(family):
                turn.say("The command left processes that held its output open. They were stopped.")
        pipe.drain()
    finally:
        pipe.close()
    failure = "" if code in step.success_codes else f"The command {describe_exit(code)}."
    try:
        return Outcome(failure, code, _values_in(read()))
    except ValueError as error:
        return Outcome(failure or str(error), code)


def _variables(step: CommandStep, turn: Turn, account: Account | None) -> dict[str, str]:
    variables = turn.environment() | (account.variables() if account else {})
    if account and account.is_another:
        variables.pop("TMPDIR", None)
    if step.environment:
        variables |= step.environment | turn.brief.facts(step)
    return variables


def _start(
    step: CommandStep,
    turn: Turn,
    account: Account | None,
    pipe: OutputPipe,
    variables: dict[str, str],
) -> "subprocess.Popen[bytes]":
    argv = (step.shell, "-c", step.command, "sh") if step.command else step.argv
    home = step.environment.get("HOME") or (
        account.home if account else turn.workshop.basics["HOME"]
    )
    directory = home
    if step.directory not in (None, "~"):
        directory = str(Path(home, str(step.directory).removeprefix("~/")))
    with ExitStack() as stack:
        stdin = subprocess.DEVNULL
        if step.stdin:  # a file, so that a command which never reads holds nothing up
            file = stack.enter_context(tempfile.TemporaryFile(dir=turn.workshop.scratch))
            os.pwrite(stdin := file.fileno(), step.stdin.encode(), 0)
        credentials = {}
        if account and account.is_another:
            credentials = account.credentials()
            # Else it could not open /dev/stdout or /dev/stdin.
            for descriptor in {pipe.writer, stdin} - {subprocess.DEVNULL}:
                account.own(descriptor)
        try:
            return subprocess.Popen(
                (*argv, *turn.brief.request.arguments),
                stdin=stdin,
                stdout=pipe.writer,
                stderr=pipe.writer,
                cwd=directory,
                env=variables,
                start_new_session=True,
                **credentials,
            )
        except OSError as error:
            culprit = "enter the directory" if error.filename == directory else "start"
            name = error.filename or argv[0]
            raise OSError(f"The agent could not {culprit} “{name}”: {error.strerror}.") from None


def _read_open(descriptor: int) -> str:
    return os.pread(descriptor, MOST_VALUE_BYTES + 1, 0).decode(errors="replace")


def _read_own(path: str) -> str:
    # Opening a named pipe that the command had put there would hold up the whole agent.
    if not os.path.isfile(path):  # noqa: PTH113 (several times quicker, and asked of every step)
        return ""
    with Path(path).open(encoding="utf-8", errors="replace") as file:
        text = file.read(MOST_VALUE_BYTES + 1)
    Path(path).unlink()
    return text


def _values_in(text: str) -> dict[str, str]:
    if len(text) > MOST_VALUE_BYTES:
        raise ValueError(TOO_MUCH)
    lines = [line.partition("=") for line in text.split("\n") if line.strip()]
    if not all(sign for _, sign, _ in lines):
        raise ValueError("Each line that it writes to $ROTA_OUTPUT must read NAME=value.")
    return {name.strip(): value for name, _, value in lines}
