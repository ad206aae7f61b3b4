import pytest
from django.contrib.sessions.models import Session

from scheduling.installation import key, open_installation, rotation
from scheduling.models import User
from tests.commands.conftest import Machine
from tests.support.factories import make_process
from tests.system import sample
from tests.system.support import stop_processes

NEW = "a new key, which is quite long enough"


@pytest.fixture
def old_key(transactional_db, clock, settings, monkeypatch, tmp_path):
    """Of a stopped installation that keeps its key in a file."""
    monkeypatch.delenv("ROTA_SECRET_KEY")
    settings.ROTA_HOME, settings.SECRET_KEY = tmp_path, "replaced on opening"
    open_installation(create=True)
    sample.fill(clock)
    stop_processes()
    return key.existing()


def reopened():
    open_installation(create=False)
    return sample.unsealed()


def test_rotation_covers_all_that_is_sealed_and_keeps_the_old_key(rota, old_key, client, tmp_path):
    client.force_login(User.objects.get(username="admin"))
    assert "encrypted again: 5" in rota("rotate-key").out
    assert key.existing() != old_key
    assert reopened() == sample.SEALED
    assert [kept.read_text().strip() for kept in tmp_path.glob("secret.key.*")] == [old_key]
    assert not Session.objects.exists()


@pytest.mark.parametrize(
    ("step", "is_rotated"), [("store_fingerprint", False), ("_finish_switch", True)]
)
def test_an_interrupted_rotation_loses_nothing(old_key, monkeypatch, step, is_rotated):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(key, step, interrupt)
        rotation.rotate_key()
    assert reopened() == sample.SEALED
    assert (key.existing() != old_key) == is_rotated


def test_a_key_in_the_environment_is_rotated_only_to_a_given_one(rota, old_key, monkeypatch):
    monkeypatch.setenv("ROTA_SECRET_KEY", old_key)
    assert "Give the new one in ROTA_NEW_SECRET_KEY" in rota("rotate-key").err
    monkeypatch.setenv("ROTA_NEW_SECRET_KEY", "short")
    assert "at least 32" in rota("rotate-key").err
    monkeypatch.setenv("ROTA_NEW_SECRET_KEY", NEW)
    make_process("web")
    assert "while Rota uses the database (web" in rota("rotate-key").err
    stop_processes()
    assert "Now set ROTA_SECRET_KEY" in rota("rotate-key").out
    assert "is not this database's" in rota("runs").err
    monkeypatch.setenv("ROTA_SECRET_KEY", NEW)
    assert reopened() == sample.SEALED


def test_a_restore_needs_the_backups_key_and_never_makes_one(machine, tmp_path):
    original, bare, whole = Machine(tmp_path / "original", ""), tmp_path / "1", tmp_path / "2"
    original.create()
    original("backup", bare)
    assert "It holds the secret key" in original("backup", whole, "--with-key").out
    assert "does not hold its secret key" in machine("restore", bare).err
    assert "is not this backup's" in machine("restore", bare, ROTA_SECRET_KEY=NEW).err
    assert not machine.home.exists()

    machine("upgrade")  # with a key of its own
    assert machine("restore", whole).code == 0
    assert "project: warehouse" in machine("export", "warehouse").out
    assert (machine.home / "secret.key").read_text() == (original.home / "secret.key").read_text()
