import argparse
import json
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from operator import methodcaller
from pathlib import Path

from benchmarks.wide import changes, definitions
from benchmarks.wide.installation import Installation
from tests.support import postgres

PARTS = ("pages", "commands", "edits", "bursts")
# Projects, and jobs in each. The small one still fills a page of every list of jobs or runs.
SIZES = {"small": (2, 50), "large": (50, 200)}
JOB = "Load 0 of team-0"


def main():
    options = _options()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        kept = (options.keep or scratch).absolute() / options.database
        server = stack.enter_context(postgres.cluster()) if options.database != "sqlite" else ""
        scratch.chmod(0o755)  # under root, PostgreSQL runs as another user
        if {"pages", "commands"} & set(options.parts):
            lasting = server and stack.enter_context(postgres.kept_cluster(kept / "server")).url
            small, large = (_built(kept / size, lasting, *SIZES[size]) for size in SIZES)
        if "pages" in options.parts:
            visit = methodcaller("call", "pages", options.only, options.processor_time)
            with ThreadPoolExecutor(2 if options.processor_time else 1) as pool:
                _print_pages(*pool.map(visit, (small, large)))
        if "commands" in options.parts:
            _print_commands(small, large)
        for part in (changes.edits, changes.bursts):
            if part.__name__ in options.parts:
                _print_changes(part, Installation(scratch / part.__name__, _database(server)))


def _options():
    parser = argparse.ArgumentParser("python -m benchmarks.wide")
    add = parser.add_argument
    add("--postgresql", dest="database", action="store_const", const="postgresql", default="sqlite")
    add("--keep", type=Path, metavar="DIR", help="build the installations here, or use them again")
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    add("--only", default="", metavar="REGEX", help="the pages whose routes match")
    add("--processor-time", action="store_true", help="time pages so, on a busy Linux machine")
    return parser.parse_args()


def _database(server):
    return server and postgres.new_database(server)


def _built(folder, server, projects, jobs_in_each):
    note = folder / "database"
    if note.exists():
        return Installation(folder, server and f"{server}/{note.read_text()}")
    url, began = _database(server), time.monotonic()
    installation = Installation(folder, url)
    installation.call("build", projects, jobs_in_each)
    note.write_text(url.rpartition("/")[2])
    print(f"Built {projects * jobs_in_each:,} jobs in {time.monotonic() - began:.0f} s", flush=True)
    return installation


def _print_pages(small, large):
    both = {label: large[label][0] / small[label][0] for label in large if label in small}
    print("\nratio  small ms  large ms  in SQL  queries")
    for label in sorted(both, key=both.get, reverse=True):
        (before, _, few), (after, in_sql, many) = small[label], large[label]
        figures = f"{both[label]:5.1f} {before:9.0f} {after:9.0f} {in_sql:7.0f} {few:4} {many:3}"
        print(f"{figures}  {label}")
    within, times = sum(ratio <= 2 for ratio in both.values()), [large[x][0] for x in both]
    print(
        f"{within} of {len(both)} take at most twice as long. On the large installation the "
        f"median is {statistics.median(times):.0f} ms, and {sum(t > 200 for t in times)} take "
        "over 200 ms."
    )


def _print_commands(small, large):
    file = large.folder / "one-job.json"
    file.write_text(json.dumps(definitions.project("team-0", 1)))
    commands = (
        ["--help"],
        ["runs"],
        ["runs", "--project", "team-0", "--state", "failed"],
        ["runs", "--job", JOB],
        ["logs", "5000"],
        ["why", "team-0", "--job", JOB],
        ["export", "team-0"],
        ["apply", "--dry-run", str(file)],
        ["disable", "team-1"],
        ["enable", "team-1"],
    )
    print("\nratio  small ms  large ms")
    rounds = [
        [[each.milliseconds_for(c) for c in commands] for each in (small, large)] for _ in "ab"
    ]
    best = (map(min, *tries) for tries in zip(*rounds, strict=True))
    for command, before, after in zip(commands, *best, strict=True):
        print(f"{after / before:5.1f} {before:9.0f} {after:9.0f}  rota {' '.join(command)}")


def _print_changes(part, installation):
    print()
    try:
        for line in part(changes.Console(installation), 10_000):
            print(line, flush=True)
    finally:
        if installation.process:
            installation.stop()


if __name__ == "__main__":
    main()
