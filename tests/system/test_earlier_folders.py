"""Each folder was made by a released version. Later versions must pass without changing it."""

import json
import shutil

import pytest
from django.urls import reverse

from scheduling import models
from scheduling.engine.notice import notice
from tests.commands.conftest import Machine
from tests.pages.visitor import Visitor
from tests.support.factories import HandDrivenAgent
from tests.support.history import history
from tests.system import sample
from tests.system.make_folder import FOLDERS, KEY
from tests.system.support import contents

PAGES = ("project", "operation", "schedule", "calendar", "job", "environment", "run", "task")
NOT_RESTORED = {"scheduling_process", "scheduling_message"}


@pytest.mark.parametrize("folder", sorted(FOLDERS.iterdir()), ids=lambda folder: folder.name)
def test_it_opens_whole_and_moves_to_this_database(
    folder, transactional_db, rota, client, settings, monkeypatch, tmp_path
):
    earlier = Machine(shutil.copytree(folder, tmp_path / "home"), "")
    opened = earlier("backup", tmp_path / "file")
    assert opened.code == 0, opened.err
    monkeypatch.setenv("ROTA_SECRET_KEY", KEY)
    settings.SECRET_KEY = KEY
    assert rota("restore", tmp_path / "file").code == 0

    rows, expected = contents(), json.loads((folder / "rows.json").read_text())
    assert {name for name in expected if len(rows[name]) < expected[name]} == NOT_RESTORED
    assert sample.unsealed() == sample.SEALED
    exported = rota("export", "bakery").out
    assert exported == earlier("export", "bakery").out
    (tmp_path / "bakery.yaml").write_text(exported)
    assert "no changes" in rota("apply", tmp_path / "bakery.yaml", "--prune").out
    assert history(job__name="Dough")[:3] == ["09:00 succeeded", "10:00 missed", "12:00 failed"]
    assert sample.OUTPUT in rota("logs", models.Run.objects.earliest("pk").pk).out

    admin = models.User.objects.get(username="admin")
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    assert admin.check_password(sample.PASSWORD)
    client.force_login(admin)
    for page in PAGES:
        for row in getattr(models, page.capitalize()).objects.all():
            Visitor(client).open(reverse(page, args=[row.pk]))
    assert "restored" in Visitor(client).open(reverse("audit")).text.lower()

    assert rota("run", "bakery/knead").code == 0
    agent = HandDrivenAgent()
    agent.work()
    notice(models.Run.objects.latest("pk").finished_at)
    assert models.Run.objects.filter(origin="manual").get().state == "succeeded"
    assert not models.Job.objects.exclude(problem="").exists()
