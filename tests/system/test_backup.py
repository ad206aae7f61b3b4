import gzip
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off
from scheduling.engine.alerts.outbox import unsent
from scheduling.engine.notice import notice
from scheduling.engine.pauses import freezes
from scheduling.installation import open_installation
from scheduling.installation.backups import saving
from scheduling.models import AuditEntry, Job, Message, Organisation, Project, Run, Task
from tests.support.factories import ADMIN, HandDrivenAgent, make_job, make_process, make_project
from tests.support.history import history
from tests.system import sample
from tests.system.support import contents, start_afresh


@pytest.fixture
def file(transactional_db, clock, tmp_path):
    open_installation(create=True)
    return tmp_path / "rota.backup"


def move(rota, file):
    assert "does not hold the secret key" in rota("backup", file).out
    start_afresh()
    restored = rota("restore", file)
    assert restored.code == 0, restored.err
    return restored.out


def test_every_row_comes_back_and_new_ones_follow(rota, file, clock):
    sample.fill(clock)
    before = contents()
    move(rota, file)
    after = contents()

    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert sample.SEALED["shop"].encode() not in gzip.decompress(file.read_bytes())
    assert sample.unsealed() == sample.SEALED
    assert after["scheduling_pause"].pop()["reason"] == "restored from a backup"
    assert after["scheduling_auditentry"].pop()["action"] == "restored"
    assert before["scheduling_message"]
    assert after == before | {"scheduling_message": [], "scheduling_process": []}
    assert make_job("later").pk > max(job["id"] for job in before["scheduling_job"])


def test_a_copy_repeats_nothing(rota, file, clock):
    agent, dough = sample.fill(clock), Job.objects.get(name="Dough")
    switch_off(Organisation.get(), by=ADMIN, hold=True)
    rota("enable", "--everything")
    earlier = Run.objects.latest("pk").pk
    run_job(dough, by=ADMIN)
    agent.work()  # not noticed yet, so its chain has not started
    run_job(dough, by=ADMIN)
    agent.work("running")
    clock.set("13:00:01")  # due, and not planned yet
    assert unsent().exists()
    tasks = list(Task.objects.values())

    assert "cancelled: 1. Running ones lost: 1" in move(rota, file)
    [freeze] = freezes(clock.now)
    assert (freeze.starts_at, freeze.ends_at, freeze.holds) == (clock.now, None, False)
    clock.set("15:30")
    assert rota("enable", "--everything").code == 0
    agent = HandDrivenAgent()
    notice(clock.now)
    agent.work()
    ended = ["12:30 succeeded", "12:30 lost", "13:00 cancelled"]
    assert history(pk__gt=earlier) == ended
    assert not Message.objects.exists()
    assert list(Task.objects.values()) == tasks
    clock.set("16:00")
    agent.work()
    assert history(pk__gt=earlier) == [*ended, "16:00 succeeded"]


def test_its_freeze_replaces_one_that_holds_runs(rota, file, clock):
    switch_off(Organisation.get(), by=ADMIN, hold=True)
    clock.advance("1m")
    move(rota, file)
    assert [freeze.holds for freeze in freezes(clock.now)] == [False]


def test_a_write_during_a_backup_neither_waits_nor_shows(rota, file, monkeypatch):
    make_project("before")
    lines = saving._lines

    def write():
        make_project("during")
        connection.close()

    def interrupted(header):
        for line in lines(header):
            if line == "scheduling_project":
                with ThreadPoolExecutor() as other:
                    other.submit(write).result(timeout=20)
            yield line

    monkeypatch.setattr(saving, "_lines", interrupted)
    move(rota, file)
    assert [project.name for project in Project.objects.all()] == ["before"]
    assert not AuditEntry.objects.filter(target_name="during").exists()


def repacked(edit):
    return lambda data: gzip.compress(edit(gzip.decompress(data)))


def test_a_bad_file_is_explained_and_changes_nothing(rota, file):
    make_job()
    rota("backup", file)
    good = file.read_bytes()
    start_afresh()
    empty = contents()
    for spoil, code, cause in [
        (lambda _: b"project: bakery", 2, "is not a backup"),
        (lambda data: data[:-40], 2, "ends too soon"),
        (lambda data: data[:-8] + bytes(8), 2, "checksum"),
        (repacked(lambda text: text.replace(b'"taken_at"', b'"then"')), 2, "header"),
        (repacked(lambda text: text + b"{oops\n"), 2, "cannot be read"),
        (repacked(lambda text: text + b"[1]\n"), 2, "number of cells"),
        (repacked(lambda text: text.replace(b'\n"django_session"\n', b"\n")), 2, "is missing"),
        (repacked(lambda text: text.replace(b"0001_initial", b"0001_other")), 1, "tables differ"),
    ]:
        file.write_bytes(spoil(good))
        result = rota("restore", file)
        assert (result.code, cause in result.err) == (code, True), result.err
        assert contents() == empty
    assert "No such file" in rota("restore", file.with_name("absent")).err


def test_only_an_empty_and_stopped_installation_is_filled(rota, file):
    rota("backup", file)
    process = make_process("scheduler")
    assert "while Rota uses the database (scheduler" in rota("restore", file).err
    process.delete()
    make_project()
    assert "is not empty" in rota("restore", file).err
    assert Project.objects.exists()


def test_only_a_backup_is_replaced_and_only_by_a_whole_one(rota, file, monkeypatch):
    file.write_text("precious")
    assert "is not a backup" in rota("backup", file).err
    assert file.read_text() == "precious"
    file.unlink()
    assert rota("backup", file).code == rota("backup", file).code == 0
    whole = file.read_bytes()

    def full_disk(header):
        yield "auth_group"
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(saving, "_lines", full_disk)
    assert "No space left on device" in rota("backup", file).err
    assert [(path, path.read_bytes()) for path in file.parent.iterdir()] == [(file, whole)]
