"""Times small commands, each in a process of its own."""

import json

from benchmarks.wide import definitions, report

JOB = "Load 0 of team-0"
TRIES = 3


def timed(small, large):
    file = large.folder / "one-job.json"
    file.write_text(json.dumps(definitions.project("team-0", 1)))
    commands = {
        "--help": ["--help"],
        "runs": ["runs"],
        "runs --project P --state failed": ["runs", "--project", "team-0", "--state", "failed"],
        "runs --job J": ["runs", "--job", JOB],
        "logs RUN": ["logs", "5000"],
        "why P --job J": ["why", "team-0", "--job", JOB],
        "export P": ["export", "team-0"],
        "apply --dry-run FILE": ["apply", "--dry-run", str(file)],
        "disable P": ["disable", "team-1"],
        "enable P": ["enable", "team-1"],
    }
    times = {label: ([], []) for label in commands}
    for _ in range(TRIES):
        for label, command in commands.items():
            for own, installation in zip(times[label], (small, large), strict=True):
                own.append(installation.milliseconds_for(command))
    return {f"`rota {label}`": report.growth(*map(min, both)) for label, both in times.items()}
