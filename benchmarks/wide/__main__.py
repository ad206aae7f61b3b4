import argparse
import hashlib
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from operator import methodcaller
from pathlib import Path

from benchmarks.wide import changes, commands, report
from benchmarks.wide.installation import ROOT, Installation
from tests.support import postgres

PARTS = ("pages", "commands", "edits", "bursts")
# Projects, and jobs in each. The small one still fills a page of every list of jobs or runs.
SIZES = {"small": (2, 50), "large": (50, 200)}


def main():
    options, results = _options(), defaultdict(dict)
    try:
        for database in options.on:
            began = time.monotonic()
            for part, figures in _measure(database, options):
                results[part][database] = figures
                _note(f"{part} on {database}", began)
                began = time.monotonic()
    finally:  # one part's failure does not lose the others' figures
        for part, by_database in results.items():
            if part == "pages":
                print(report.pages(by_database, every=options.all or bool(options.only)))
            else:
                print(report.table(part.capitalize(), by_database))


def _options():
    parser = argparse.ArgumentParser("python -m benchmarks.wide")
    add = parser.add_argument
    add("--on", nargs="+", choices=report.DATABASES, default=report.DATABASES)
    add("--keep", type=Path, metavar="DIR", help="build the installations here, or use them again")
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    add("--only", default="", metavar="REGEX", help="the pages whose routes match")
    add("--all", action="store_true", help="list every page, not only the main and the slow ones")
    add("--processor-time", action="store_true", help="time pages so, on a busy Linux machine")
    return parser.parse_args()


def _measure(database, options):
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        scratch.chmod(0o755)  # under root, PostgreSQL runs as another user
        kept = (options.keep or scratch).absolute() / f"{database}-{_schema()}"
        server = ""
        if database == "postgresql":
            server = stack.enter_context(postgres.kept_cluster(kept / "server")).url
        if {"pages", "commands"} & set(options.parts):
            both = [_built(kept / size, server, *SIZES[size]) for size in SIZES]
        if "pages" in options.parts:
            visit = methodcaller("call", "pages", options.only, options.processor_time)
            with ThreadPoolExecutor(2 if options.processor_time else 1) as pool:
                yield "pages", list(pool.map(visit, both))
        if "commands" in options.parts:
            yield "commands", commands.timed(*both)
    for part in (changes.edits, changes.bursts):
        if part.__name__ in options.parts:
            yield part.__name__, _in_a_new_service(part, database)


def _in_a_new_service(part, database):
    with ExitStack() as stack:
        url = ""
        if database == "postgresql":
            url = postgres.new_database(stack.enter_context(postgres.cluster()))
        installation = Installation(Path(stack.enter_context(tempfile.TemporaryDirectory())), url)
        stack.callback(lambda: installation.process and installation.stop())
        try:
            return dict(part(changes.Console(installation), 10_000))
        except Exception:
            print(installation.output[-5_000:], file=sys.stderr)
            raise


def _schema():
    """An installation that was kept from other tables is not used."""
    migrations = sorted(ROOT.glob("scheduling/migrations/*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, migrations))).hexdigest()[:8]


def _built(folder, server, projects, jobs_in_each):
    note = folder / "database"
    if note.exists():
        return Installation(folder, server and f"{server}/{note.read_text()}")
    url, began = server and postgres.new_database(server), time.monotonic()
    installation = Installation(folder, url)
    installation.call("build", projects, jobs_in_each)
    note.write_text(url.rpartition("/")[2])
    _note(f"building {projects * jobs_in_each:,} jobs", began)
    return installation


def _note(what, began):
    print(f"{time.monotonic() - began:4.0f} s: {what}", file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
