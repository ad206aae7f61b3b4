import os
import subprocess
import sys
from pathlib import Path
from typing import Any

_ROOT = str(Path(__file__).resolve().parents[2])
_INHERITED = ("PATH", "HOME", "LANG", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH")


def start_helper(module: str, **options: Any) -> "subprocess.Popen[bytes]":
    """Runs the module's `main` in a small Python that has none of the console's settings."""
    start = f"import sys; sys.path.append({_ROOT!r}); from {module} import main; main()"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", start],
        env={name: os.environ[name] for name in _INHERITED if name in os.environ},
        start_new_session=True,
        **options,
    )
