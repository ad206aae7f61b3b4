"""What the agent adds to a step, with no database: python -m benchmarks.steps"""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.agents.bench import Bench, sh

ROUNDS = 500
NOTHING = "import time\ndef main(): return {'AT': time.monotonic()}"
CALL = {"name": "call", "kind": "python", "function": "nothing:main"}


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        Path(home, "nothing.py").write_text(NOTHING)
        os.environ["PYTHONPATH"] = home
        bench = Bench(Path(home))
        rows = [_one_round(bench, number) for number in range(ROUNDS)]
        bench.close()
    for label in rows[0]:
        print(f"{label}: {median(row[label] for row in rows) * 1_000:.2f} ms")


def _one_round(bench: Bench, number: int) -> dict[str, float]:
    times = {}
    for label, values in (("warm", {}), ("in a new worker", {"N": str(number)})):
        attempt = bench.start(CALL, values=values)
        began = time.monotonic()
        reached = float(bench.finish(attempt).steps[0].outputs["AT"])
        times[f"Until a python step's first line, {label}"] = reached - began
    run = bench.run(sh("true"))
    times["A whole attempt of one command"] = (run.finished_at - run.started_at).total_seconds()
    began = time.monotonic()
    subprocess.run(["/bin/sh", "-c", "true"], capture_output=True, check=True)
    times["The same command by subprocess.run"] = time.monotonic() - began
    return times


if __name__ == "__main__":
    main()
