import shutil
import socket
import subprocess

import pytest

from tests.remote.site import Site
from tests.support.databases import unavailable
from tests.support.ports import free_port
from tests.support.service import eventually


@pytest.fixture
def site(tmp_path, database_url):
    site = Site(tmp_path, database_url)
    yield site
    site.close()
    print(site.output)


@pytest.fixture
def broker(tmp_path):
    """The URL of a real Redis, with a password."""
    if not (program := shutil.which("redis-server")):
        unavailable("redis-server", "install it, for example with `apt-get install redis-server`")
    port = free_port()
    options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--requirepass", "hush-7"]

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([program, *options], cwd=tmp_path, stdout=subprocess.DEVNULL) as server:
        try:
            eventually(listens)
            yield f"redis://:hush-7@127.0.0.1:{port}/0"
        finally:
            server.kill()
