import pytest

from scheduling.models import Job, Pause
from tests.support.factories import make_job

FILE = """
project: warehouse
operations:
  load: {steps: [{name: run, kind: command, command: "true"}]}
schedules:
  hourly: {timezone: UTC, triggers: [{kind: cron, expression: "0 * * * *"}]}
jobs:
  load: {operation: load, schedule: hourly, missed: all}
maintenance:
  patching:
    timezone: UTC
    duration: 2h
    triggers: [{kind: cron, expression: "0 8 * * 1"}]
  move:
    job: load
    due: skip
    timezone: UTC
    duration: 1d
    triggers: [{kind: once, at: "2030-03-09T06:00"}]
"""

pytestmark = pytest.mark.usefixtures("agent")


@pytest.fixture
def apply(rota, tmp_path):
    def apply_text(text, *options):
        (tmp_path / "file.yaml").write_text(text)
        return rota("apply", tmp_path / "file.yaml", *options)

    return apply_text


def test_windows_and_the_missed_policy_survive_export_and_apply(apply, rota, start_at, clock):
    assert apply(FILE).code == 0
    assert start_at("09:00") == []
    exported = rota("export", "warehouse").out
    assert "job: load" in exported
    assert apply(exported, "--prune").code == 0
    assert Job.objects.get().spec.missed == "all"
    assert sorted(Pause.objects.values_list("name", "scope", "holds")) == [
        ("move", "job", False),
        ("patching", "project", True),
    ]


def test_a_spent_window_may_stay_in_a_file_and_pruning_ends_one_left_out(apply, clock):
    apply(FILE)
    clock.set("2030-04-01 00:00")
    assert apply(FILE).code == 0
    assert [window.name for window in Pause.objects.windows(clock.now)] == ["patching"]
    apply(FILE.partition("maintenance:")[0], "--prune")
    assert not Pause.objects.windows(clock.now)


def test_a_window_on_an_unknown_job_is_refused_by_its_place(apply):
    result = apply(FILE.replace("job: load", "job: lode"))
    assert result.code == 2
    assert "maintenance.move.job" in result.err


@pytest.mark.parametrize(
    ("target", "scope"),
    [
        (["--everything"], "everything"),
        (["--env=default"], "environment"),
        (["--group=built-in"], "agent_group"),
        (["warehouse", "--queue=line"], "queue"),
    ],
)
def test_commands_pause_the_wider_scopes(rota, tick_at, clock, target, scope):
    make_job(queue="line")
    tick_at("09:00")
    assert "cancelled: 1" in rota("disable", *target, "--hold", "--cancel-waiting").out
    assert list(Pause.objects.values_list("scope", "holds")) == [(scope, True)]
    rota("enable", *target)
    assert not Pause.objects.active(clock.now)


@pytest.mark.parametrize(
    "target", [[], ["warehouse", "--everything"], ["warehouse", "--env=default"], ["--job=job"]]
)
def test_an_unclear_target_pauses_nothing(rota, target):
    make_job()
    assert rota("disable", *target).code == 2
    assert not Pause.objects.exists()


def test_applying_an_export_leaves_a_toggle_that_holds(apply, rota):
    make_job()
    rota("disable", "warehouse", "--hold")
    assert apply(rota("export", "warehouse").out).code == 0
    assert Pause.objects.get().holds
