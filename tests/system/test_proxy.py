"""The proxy's configuration in deploy/, in a real nginx."""

import re
import shutil
import ssl
import subprocess
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from tests.pages.html import Page
from tests.support.certificates import write_certificate
from tests.support.databases import unavailable
from tests.support.ports import free_port

pytestmark = pytest.mark.one_database

SHIPPED = Path(__file__).parents[2] / "deploy" / "nginx.conf"


@pytest.fixture
def proxy(idle_service, tmp_path):
    """Its address, and the trust for its certificate."""
    if not (nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        unavailable("nginx", "install it, for example with `apt-get install nginx-light`")
    certificate, port = write_certificate(tmp_path), free_port()
    site = re.sub(r"/etc/rota/tls/\w+\.pem", certificate, SHIPPED.read_text())
    site = site.replace(":8000", f":{idle_service.port}").replace("rota.example.com", "localhost")
    site = site.replace("listen 80", f"listen 127.0.0.1:{free_port()}")
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} "
        f"http {{ access_log off; {scratch} {site} }}"
    )
    url = idle_service.environment["ROTA_URL"] = f"https://localhost:{port}"
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
        yield url, ssl.create_default_context(cafile=certificate)
        process.terminate()


def test_forms_pages_and_the_websocket_pass_through(proxy, idle_service):
    url, trust = proxy
    [link] = re.findall(r"https://\S+/setup/\S+", idle_service.start().output)
    with httpx.Client(verify=trust, trust_env=False, headers={"Origin": url}) as browser:
        form = Page(browser.get(link)).form_data().dict()
        typed = {name: "a long phrase" for name in form if "password" in name}
        assert browser.post(link, data=form | typed | {"username": "ada"}).status_code == 302
        assert "Alert delivery" in browser.get(f"{url}/system/").text
        cookie = {"Cookie": f"rota_session={browser.cookies['rota_session']}"}
    address = f"{url.replace('https', 'wss')}/live/"
    with connect(address, ssl=trust, origin=url, additional_headers=cookie, proxy=None) as live:
        idle_service.apply("project: bakery")
        while "definitions" not in live.recv(timeout=30):
            pass
