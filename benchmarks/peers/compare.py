"""Rota against the peers that set its targets, as ratios within one run. See README.md."""

import argparse
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from math import isnan
from statistics import median
from typing import NamedTuple

from run import measure
from services import postgres
from table import Table
from workloads import Row

DATABASES = ("sqlite", "pg")
CAPACITY = "64"


class Case(NamedTuple):
    system: str
    n: int
    action: str = "noop"
    workload: str = "burst"
    capacity: str = ""

    @property
    def is_slow(self) -> bool:
        at_default_capacity = self.system.startswith("rota") and not self.capacity
        is_long = self.workload == "quiet" or self.n > 10_000
        return self.system == "dbos" or is_long or at_default_capacity


BURSTS = ((1_000, "noop"), (1_000, "command"), (10_000, "noop"))


def cases() -> Iterator[Case]:
    for n, action in BURSTS:
        for database in DATABASES:
            yield Case(f"apscheduler_{database}", n, action)
            yield Case(f"rota_{database}", n, action, capacity=CAPACITY)
            yield Case(f"rota_{database}", n, action)
        yield Case("dbos", n, action)
    yield Case("bare_loop", 1_000, "command")
    for system in ("rota_sqlite", "rota_pg", "dbos", "celery_beat"):
        yield Case(system, 10_000, workload="quiet")
    for database in DATABASES:
        yield Case(f"rota_{database}", 100_000, capacity=CAPACITY)


class Results(defaultdict[Case, list[Row]]):
    def figure(self, case: Case, column: str = "runs/s") -> float:
        """A cell may hold several samples. Not a number if the case gave none."""
        samples = [text for row in self[case] for text in str(row[column]).split(", ")]
        return median(float(text.lstrip(">")) for text in samples) if samples else float("nan")


def report(results: Results) -> None:
    table = Table()
    for database in DATABASES:
        rota = f"rota_{database}"
        for n, action in BURSTS:
            rate = results.figure(Case(rota, n, action, capacity=CAPACITY))
            row: Row = {"burst": f"{n:,} {action}", "on": database, "runs/s": f"{rate:,.0f}"}
            row["at default capacity"] = f"{results.figure(Case(rota, n, action)):,.0f}"
            for peer in (f"apscheduler_{database}", "dbos", "bare_loop"):
                theirs = results.figure(Case(peer, n, action))
                row[peer.split("_")[0]] = (
                    "" if isnan(theirs) else f"{theirs:,.0f} ({rate / theirs:.2f}×)"
                )
            table.add(row)
    for database in DATABASES:
        small, large = (Case(f"rota_{database}", n, capacity=CAPACITY) for n in (10_000, 100_000))
        slowdown = results.figure(small) / results.figure(large)
        memory = " → ".join(f"{results.figure(case, 'RSS MiB'):.0f}" for case in (small, large))
        table.add(
            {"on": database, "time per run, 100,000 / 10,000": f"{slowdown:.2f}×", "MiB": memory}
        )
    for case in (each for each in cases() if each.workload == "quiet"):
        columns = ("needle s", "insert to start s", "idle CPU %", "RSS MiB", "PSS MiB")
        table.add({"among 10,000": case.system} | {c: results.figure(case, c) for c in columns})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--slow-rounds", type=int, default=3, help="for cases that take minutes")
    args, results, table, failures = parser.parse_args(), Results(list), Table(), 0
    # After Ctrl-C, the report is of the rounds so far.
    with suppress(KeyboardInterrupt), postgres() as server:
        for turn in range(max(args.rounds, args.slow_rounds)):
            for case in cases():
                if turn >= (args.slow_rounds if case.is_slow else args.rounds):
                    continue
                os.environ["BENCH_CAPACITY"] = case.capacity
                try:
                    row = measure(case.system, case.workload, case.n, case.action, server, 300)
                except (EOFError, TimeoutError) as error:
                    print(f"{case} failed: {error!r}", file=sys.stderr)
                    failures += 1
                else:
                    results[case].append(row)
                    table.add({"capacity": case.capacity} | row)
    report(results)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
