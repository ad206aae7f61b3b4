"""The demo at work is in the browser tests."""

from datetime import UTC, datetime

import pytest

from console.demo import story
from console.demo.past import LABEL
from scheduling import clock
from scheduling.models import Run, Task, User
from tests.support.service import Service

pytestmark = pytest.mark.one_database


def test_the_demo_refuses_the_real_data_folder_even_before_it_exists(tmp_path):
    done = Service(tmp_path).rota("demo", "--folder", tmp_path / "home")
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "own data folder" in done.stderr


def test_the_demo_refuses_a_folder_that_holds_something_else(tmp_path):
    (tmp_path / "notes").touch()
    done = Service(tmp_path).rota("demo", "--folder", tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [tmp_path / "notes"])
    assert "neither empty nor a demo's" in done.stderr


def test_a_demo_begun_during_the_nightly_load_leaves_no_generated_run_unlabelled(
    db, settings, tmp_path
):
    settings.ROTA_HOME = tmp_path
    with clock.replaced_by(lambda: datetime(2030, 3, 5, 1, 38, tzinfo=UTC)):
        story.tell(days=2)
    begun = Run.objects.exclude(attempts=None)
    assert {run.state for run in begun} == {"succeeded", "failed"}
    assert all(run.reason.endswith(LABEL) for run in begun)
    assert [task.title for task in Task.objects.open()] == ["warehouse/Nightly load failed"]
    assert [(u.is_superuser, u.has_usable_password()) for u in User.objects.all()] == [(False,) * 2]
