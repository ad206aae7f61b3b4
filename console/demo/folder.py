"""Chooses the demo's data folder. It runs before Django has read any setting."""

import os
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from agents import machine

# The file that makes a data folder a demo's.
MARK = "demo"


def add_folder(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--folder",
        metavar="DIR",
        help="keep the demo there, and go on with it next time; default: a temporary folder",
    )


@contextmanager
def apart(arguments: Sequence[str]) -> Iterator[None]:
    """Leaves no setting of the real installation in the environment."""
    parser = ArgumentParser("rota demo", add_help=False)
    add_folder(parser)
    chosen = parser.parse_known_args(arguments)[0].folder
    with ExitStack() as stack:
        named = chosen or stack.enter_context(tempfile.TemporaryDirectory(prefix="rota-demo-"))
        folder = Path(named).expanduser().resolve()
        try:
            _claim(folder)
        except OSError as error:
            parser.exit(2, f"rota: Cannot keep the demo in {folder}: {error.strerror or error}.\n")
        for name in [name for name in os.environ if name.startswith("ROTA_")]:
            del os.environ[name]
        os.environ["ROTA_HOME"] = str(folder)
        yield


def _claim(folder: Path) -> None:
    if (folder / MARK).is_file():
        return
    if folder in (machine.home().resolve(), machine.usual_home().resolve()):
        raise OSError("It is Rota's own data folder")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise OSError("It is neither empty nor a demo's")
    (folder / MARK).touch()
