"""Input past a limit is refused by `rota` with the limit named, in bounded time and memory."""

import json
import re
import resource
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from django.core.management import CommandError, call_command

from tests.limits import files
from tests.support.factories import make_job, make_operation

pytestmark = [pytest.mark.django_db, pytest.mark.one_database]

MIB = 2**20
# The dearest case takes 5 s, and a slow or shared processor several times as long.
MEMORY, CPU_SECONDS = 768 * MIB, 25
APPLY, JSON = ["apply", "file.yaml"], ["apply", "file.json"]


def project(definitions):
    return json.dumps({"project": "p", **definitions})


def nested_aliases():
    rows = [f"k{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    return "\n".join(["k0: &a0 lol", *rows])


def many(item, size=19 * MIB):
    return f'{{"project": "p", "operations": [{",".join([item] * (size // (len(item) + 1)))}]}}'


def rule(text):
    return project(files.schedule({"kind": "rrule", "rule": f"DTSTART:20300101T090000\n{text}"}))


def crontab(line, n):
    return "".join(line.format(i) + "\n" for i in range(n))


IMPORT = ["import-crontab", "crontab", "--project", "warehouse"]
RUN = ["run", "warehouse/o", "--set"]
# The command, what its file holds, and what the refusal must say.
CASES = {
    "a file without end": (["apply", "/dev/zero"], None, "20 MiB"),
    "a crontab without end": (
        ["import-crontab", "/dev/zero", "--project", "warehouse"],
        None,
        "20 MiB",
    ),
    "a preview without end": (["preview", "/dev/zero"], None, "20 MiB"),
    "deep YAML": (APPLY, lambda: "- " * MIB, "50 levels"),
    "deep JSON": (JSON, lambda: "[" * MIB, "50 levels"),
    "aliases of aliases": (APPLY, nested_aliases, "20 MiB"),
    "tiny values in YAML": (APPLY, lambda: many("1"), "2,000,000"),
    "tiny values in JSON": (JSON, lambda: many("1"), "2,000,000"),
    "tiny lists in JSON": (JSON, lambda: many("[]"), "2,000,000"),
    "steps": (JSON, lambda: project(files.steps(50_000)), "200"),
    "settings": (JSON, lambda: project(files.settings(50_000)), "200"),
    "profiles": (JSON, lambda: project(files.profiles(20_000)), "200"),
    "triggers": (JSON, lambda: project(files.triggers(50_000)), "20"),
    "times": (JSON, lambda: project(files.times(200_000)), "1,440"),
    "dates": (JSON, lambda: project(files.dates(200_000)), "20,000"),
    "arguments": (JSON, lambda: project(files.arguments(200_000)), "1,000"),
    "nested operations": (JSON, lambda: project(files.nesting(3_000)), "8 deep"),
    "a long value": (JSON, lambda: project({"variables": {"V": "x" * 19 * MIB}}), "65,536"),
    "a long name": (JSON, lambda: project({"x" * 19 * MIB: 1}), "no such key"),
    "a long duration": (JSON, lambda: project(files.operation(timeout="1s" * 9 * MIB)), "duration"),
    "attempts": (JSON, lambda: project(files.operation(retry={"attempts": 101})), "100"),
    "a rule's count": (JSON, lambda: rule("RRULE:FREQ=DAILY;COUNT=999999999"), "10,000"),
    "crontab lines": (IMPORT, lambda: "#\n" * 9 * MIB, "20,000"),
    "crontab jobs": (IMPORT, lambda: crontab("* * * * * echo {}", 19_000), "1,000"),
    "crontab variables": (IMPORT, lambda: crontab("V{}=1", 19_000), "200"),
    "a run's values": ([*RUN, "N0=" + "x" * 40_000, "--set", "N1=" + "x" * 40_000], None, "64 KiB"),
    "a backfill": (
        ["backfill", "warehouse", "--job", "j", "--from", "1971-01-01", "--to", "2025-01-01"],
        None,
        "1,000",
    ),
}


@contextmanager
def capped():
    """An allocation past the cap raises MemoryError. Waiting for the CPU is not counted."""
    limits, began = resource.getrlimit(resource.RLIMIT_AS), time.process_time()
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + MEMORY, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, limits)
        print(f"MEASURED {time.process_time() - began:.2f} s")
    assert time.process_time() - began < CPU_SECONDS


@pytest.mark.parametrize("case", CASES)
def test_input_past_a_limit_is_refused(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make_job("j", "* * * * *", make_operation("o", settings=files.named(2, {"default": ""})))
    command, content, limit = CASES[case]
    if content:
        Path(command[1]).write_text(content())
    with capped(), pytest.raises(CommandError) as refusal:
        call_command(*command)
    message = str(refusal.value)
    assert (refusal.value.returncode, len(message) < 20_000) == (2, True)
    assert re.search(rf"(?<![\d,]){limit}(?!,?\d)", message)
