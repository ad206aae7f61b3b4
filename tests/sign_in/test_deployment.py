"""Real processes, as they stand behind a proxy that ends TLS."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from console.live.relay import REVIEW_SECONDS
from tests.sign_in.conftest import PASSWORD
from tests.support.ports import free_port
from tests.support.service import ROTA, eventually

PUBLIC = "https://rota.example"


class Proxied:
    """A browser's requests, as a proxy that adds no header of its own passes them on."""

    def __init__(self, port):
        self.port, self.cookies = port, {}

    def ask(self, path, data=None, **headers):
        headers = {"Host": "rota.example", "Origin": PUBLIC, "Cookie": self.cookie} | headers
        method, url = "GET" if data is None else "POST", f"http://127.0.0.1:{self.port}{path}"
        data = data and {"csrfmiddlewaretoken": self.cookies["rota_csrf"], **data}
        answer = httpx.request(method, url, data=data, headers=headers, trust_env=False, timeout=60)
        self.cookies |= answer.cookies
        return answer

    @property
    def cookie(self):
        return "; ".join(f"{name}={value}" for name, value in self.cookies.items())

    def socket(self, origin=PUBLIC):
        headers = {"Cookie": self.cookie}
        url = f"ws://127.0.0.1:{self.port}/live/"
        return connect(url, origin=origin, additional_headers=headers, proxy=None, open_timeout=60)


@pytest.fixture
def other_web(idle_service, tmp_path):
    """Starts the service, and gives the port of a second web process with the newest setup link."""
    idle_service.environment["ROTA_URL"] = PUBLIC
    idle_service.start()
    port, log = free_port(), tmp_path / "web.log"
    with log.open("w") as file:
        command = [*ROTA, "web", "--port", str(port)]
        process = subprocess.Popen(command, env=idle_service.environment, stdout=file)
    try:
        yield port, eventually(lambda: re.search(r"/setup/\S+/", log.read_text()))[0]
    finally:
        process.terminate()
        process.wait()


def test_two_web_processes_behind_a_proxy_share_sessions_sockets_and_limits(
    idle_service, other_web
):
    (port, setup), browser = other_web, Proxied(idle_service.port)
    plain = {"X-Forwarded-Proto": "http"}
    assert browser.ask("/jobs/", **plain).headers["Location"] == f"{PUBLIC}/jobs/"
    for path in ("/health", "/health/web"):
        assert browser.ask(path, **plain).status_code == 200
    for headers in ({}, {"X-Forwarded-Proto": "https"}):
        page = browser.ask("/sign-in/", **headers)
        assert page.status_code == 200
        assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
        assert "Secure" in page.headers["Set-Cookie"]

    with pytest.raises(InvalidStatus), browser.socket():
        pass
    browser.ask(setup, {"username": "ada", "password1": PASSWORD, "password2": PASSWORD})
    with pytest.raises(InvalidStatus), browser.socket("https://other.example"):
        pass
    with browser.socket() as socket, pytest.raises(ConnectionClosed):
        browser.port = port
        assert browser.ask("/sign-out/", {"now": "yes"}).status_code == 302
        while True:
            socket.recv(timeout=REVIEW_SECONDS / 3)

    for browser.port in [port, idle_service.port] * 3:
        answer = browser.ask("/sign-in/", {"username": "ada", "password": "a guess"})
    assert answer.status_code == 429


@pytest.mark.one_database
def test_the_deployment_check_is_clean_with_an_https_address(idle_service):
    def check(**variables):
        idle_service.environment |= variables
        return idle_service.rota("check", "--deploy", "--fail-level", "WARNING")

    clean = check(ROTA_URL=PUBLIC)
    assert (clean.returncode, clean.stderr) == (0, "")
    assert "security.W009" in check(ROTA_SECRET_KEY="short").stderr


@pytest.mark.one_database
def test_a_migration_of_the_throttles_tables_is_noticed(idle_service, tmp_path):
    idle_service.rota("upgrade")
    script = "from django.core.management import call_command as c; c('migrate', 'axes', 'zero')"
    idle_service.rota("shell", "-c", script, check=True)
    idle_service.rota("runs", check=True)
    with closing(sqlite3.connect(tmp_path / "home" / "rota.sqlite3")) as database:
        assert database.execute("SELECT * FROM axes_accessattempt").fetchall() == []


def test_commands_and_pages_load_no_library_for_what_is_not_in_use():
    script = "import django, sys; django.setup(); import console.urls; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "console.pages.accounts" in loaded
    assert not {"authlib", "icalendar", "joserfc", "ldap3", "qrcode"} & {*loaded}
