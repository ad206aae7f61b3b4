import os
import subprocess
import sys
from pathlib import Path
from typing import Any

_ROOT = str(Path(__file__).resolve().parents[2])
_INHERITED = ("PATH", "HOME", "LANG", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH")


def running_main_of(module: str) -> list[str]:
    """A command line that uses this copy of Rota, even where another is installed."""
    find = f"import sys; sys.path[:0] = {{{_ROOT!r}}} - set(sys.path)"
    return [sys.executable, "-P", "-c", f"{find}; from {module} import main; main()"]


def start_helper(module: str, **options: Any) -> "subprocess.Popen[bytes]":
    """Runs the module's `main` in a small Python that has none of the console's settings."""
    return subprocess.Popen(
        running_main_of(module),
        env={name: os.environ[name] for name in _INHERITED if name in os.environ},
        start_new_session=True,
        **options,
    )
