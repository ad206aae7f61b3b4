"""The demo at work is in the browser tests."""

import pytest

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
