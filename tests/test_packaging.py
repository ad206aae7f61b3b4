"""Rota as users install it: outside the checkout, with nothing but what it declares."""

import re
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from tests.support import service as support

pytestmark = pytest.mark.one_database

CHECKOUT = Path(__file__).parents[1]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    yield folder
    shutil.rmtree(folder)


def wheel(folder):
    run(sys.executable, "-m", "build", "--outdir", folder, CHECKOUT)
    [built] = folder.glob("*.whl")
    return built


def git_url(folder):
    """Of a repository that holds the checkout as it is now, committed or not."""
    run("git", "init", "--bare", folder)
    git = ["git", f"--git-dir={folder}", f"--work-tree={CHECKOUT}", "-c", "commit.gpgsign=false"]
    run(*git, "add", "--all", cwd=CHECKOUT)
    run(*git, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Copy")
    return f"git+{folder.as_uri()}"


def test_each_way_of_installing_serves_a_page_and_its_stylesheet(
    environment, idle_service, tmp_path, monkeypatch
):
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin" / "python"]
    sources = [wheel(tmp_path / "dist"), git_url(tmp_path / "repository")]
    monkeypatch.setattr(support, "ROTA", [environment / "bin" / "rota"])
    monkeypatch.chdir(tmp_path)
    idle_service.environment.pop("PYTHONPATH", None)
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    # One environment serves both, since fetching the libraries is most of the cost.
    for source in sources:
        run(*pip, "install", "--no-compile", source)
        idle_service.start()
        with browser.open(idle_service.setup_link) as page:
            html = page.read().decode()
        stylesheets = re.findall(r'href="(/static/[^"]+\.css[^"]*)"', html)
        assert 'type="password"' in html
        assert stylesheets
        for address in stylesheets:
            with browser.open(idle_service.url + address) as stylesheet:
                assert stylesheet.headers.get_content_type() == "text/css"
                assert b"{" in stylesheet.read()
        idle_service.stop()
        run(*pip, "uninstall", "--yes", "rota")
