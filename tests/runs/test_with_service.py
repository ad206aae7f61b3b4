from pathlib import Path

from tests.support.service import eventually

EXAMPLE = Path(__file__).with_name("example.yaml").read_text()


def test_the_example_runs_with_its_child_on_an_agent_with_one_slot(idle_service):
    service = idle_service.start("--capacity", "1")
    service.apply(EXAMPLE)
    load = ("run", "warehouse/load-orders", "--wait", "--timezone=UTC")

    first = service.rota(*load, "--as-of=2027-01-29")
    assert first.returncode == 0, first.stderr
    assert first.stdout.startswith("extract 1000 from 2020-01-01T00:00:00+00:00 to ")
    [child] = [run for run in service.runs() if run["operation"] == "ping"]
    assert service.rota("logs", child["id"]).stdout == "pong from eu\n"

    second = service.rota(*load, "--as-of=2027-01-28", "--profile=weekend")
    assert second.stdout.startswith(f"extract 5000 from {first.stdout.split()[5]} to ")
    assert len(second.stdout.splitlines()) == 1

    dates = ("--type=partial", "--from=2026-05-01", "--to=2026-05-02", "--as-of=2027-01-28")
    partial = service.rota(*load, *dates, "--set=BATCH_SIZE=7").stdout.splitlines()[0]
    assert partial == "extract 7 from 2026-05-01T00:00:00+00:00 to 2026-05-03T00:00:00+00:00"


def test_a_child_gets_values_as_text_and_is_cancelled_with_its_parent(service):
    service.apply("""
        project: p
        operations:
          child:
            settings: {TEXT: {}}
            steps: [{name: s, kind: command, command: 'echo "$TEXT"; sleep 600'}]
          parent:
            settings: {GIVEN: {}}
            steps: [{name: s, kind: operation, operation: child, values: {TEXT: "${GIVEN}"}}]
    """)
    text = "$(touch x); '\" ${GIVEN}"
    parent = int(service.rota("run", "p/parent", f"--set=GIVEN={text}").stdout)
    assert eventually(lambda: service.rota("logs", parent + 1).stdout) == f"{text}\n"
    service.rota("cancel", parent)
    eventually(lambda: [run["state"] for run in service.runs()] == ["cancelled"] * 2)
