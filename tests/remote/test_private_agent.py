"""Real private agents, against a real console."""

import json
import queue
import signal
import subprocess
import sys
from contextlib import closing

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from agents.links.address import Address
from agents.links.bell import Bell
from scheduling import wire
from tests.agents.bench import is_alive
from tests.agents.test_tls import certificate  # noqa: F401
from tests.remote.proxy import Proxy
from tests.remote.site import await_answers, lines, operation
from tests.support.service import ROTA, eventually


def test_an_agent_works_through_tls_lost_messages_and_an_outage(site, certificate, tmp_path):  # noqa: F811
    token, marks, gate = site.add_agent("far-1"), tmp_path / "marks", tmp_path / "gate"
    site.grant("far")
    hold = f"echo $$ >> {marks}; until [ -e {gate} ]; do sleep 0.05; done; rm {gate}; "
    flood = f"seq 400000; echo over >> {marks}"
    site.define(
        operations={
            "mark": operation(f"echo once >> {marks}", "far"),
            "hold": operation(hold + flood, "far"),
        }
    )
    with Proxy(certificate, site.port).running() as proxy:
        agent = site.agent("agent", proxy.url, token, "--ca-file", certificate)
        doubter = site.agent("doubter", proxy.url, token)
        eventually(lambda: "will keep trying" in agent.output)
        eventually(lambda: "CERTIFICATE_VERIFY_FAILED" in doubter.output)
        doubter.process.terminate()
        assert doubter.process.wait(30) == 0

        # The replies to its greeting and its claim, and then its result.
        proxy.to_lose.update([b"content-length: 0\r", b'"attempt_number"', b'"succeeded"'])
        site.scheduler()
        web = site.web(port=site.port)
        site.must("run", "p/mark", "--wait")
        assert (lines(marks), +proxy.to_lose) == (["once"], {})

        second = site.agent("second", site.url, token)
        eventually(lambda: "is using this token" in second.output)
        second.kill()

        site.must("run", "p/hold")
        eventually(lambda: len(lines(marks)) == 2)
        web.kill()
        gate.touch()
        eventually(lambda: list(tmp_path.glob("agent/agents/*/results/*.json")))
        agent.kill()
        agent.start()
        web.start()
        (held,) = eventually(lambda: site.runs("--state", "succeeded")[:-1])
        assert site.must("logs", held["id"]).split() == [str(n) for n in range(1, 400_001)]

        site.must("run", "p/hold")
        step = eventually(lambda: lines(marks)[3:])[0]
        site.must("agents", "revoke", "far-1")
        assert agent.process.wait(30) == 1
    assert "does not know this token" in agent.output
    assert not is_alive(step)
    assert [run["state"] for run in site.runs()] == ["lost", "succeeded", "succeeded"]
    assert [path.name for path in (tmp_path / "agent").iterdir()] == ["agents"]


@pytest.mark.one_database
def test_the_endpoint_refuses_bad_calls_rings_for_work_and_notes_a_goodbye(site):
    token, web = site.add_agent("far-1"), site.web()
    await_answers(web)

    def post(verb, body=b"{}", token=token, **headers):
        headers["authorization"] = f"Bearer {token}"
        url = f"{web.url}/link/{verb}"
        answer = httpx.post(url, content=body, headers=headers, trust_env=False)
        return f"{answer.status_code} {answer.text}"

    too_much = b" " * (wire.LARGEST_MESSAGE + 1)
    assert post("exchange", token="wrong").startswith("401")
    assert post("exchange", too_much, token="wrong").startswith("401")
    assert post("exchange", too_much) == "413 A message may be at most 16 MiB."
    assert post("exchange", b"\xff").startswith("400 The message cannot be read")
    assert post("nothing").startswith("404")
    # As a proxy on this machine tells of a caller elsewhere.
    afar = {"x-forwarded-for": "192.0.2.1"}
    assert post("reports", b"[]", **afar).startswith("403 Plain HTTP works on loopback only")
    assert post("reports", b"[]", **afar, **{"x-forwarded-proto": "https"}) == "200 "

    rings = queue.SimpleQueue()
    credentials = {"authorization": f"Bearer {token}"}
    with closing(Bell(Address(web.url), credentials, lambda: rings.put("ring"))):
        rings.get(timeout=30)  # for what it may have missed
        site.must("agents", "off", "far-1")
        rings.get(timeout=30)
    with (
        pytest.raises(InvalidStatus, match="403"),
        connect(f"ws{web.url[4:]}/link/bell", proxy=None),
    ):
        pass

    def state():
        return json.loads(site.must("agents", "--json"))[0]["state"]

    agent = site.agent("agent", web.url, token)
    eventually(lambda: state() == "online")
    agent.process.send_signal(signal.SIGTERM)
    assert (agent.process.wait(30), state(), agent.output) == (0, "stopped", "")


@pytest.mark.parametrize(
    ("options", "token", "complaint"),
    [
        (["--url", "http://rota.invalid"], "t", "loopback only"),
        (["--url=rota.invalid"], "t", "must look like"),
        (["--url", "https://localhost", "--ca-file", "missing.pem"], "t", "missing.pem"),
        (["--url", "https://localhost"], "", "ROTA_AGENT_TOKEN"),
    ],
)
def test_bad_options_are_refused_without_loading_django(options, token, complaint, tmp_path):
    command = [sys.executable, "-X", "importtime", ROTA[-1], "agent", *options]
    environment = {"ROTA_AGENT_TOKEN": token, "ROTA_HOME": str(tmp_path)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert complaint in done.stderr
    assert "agents.links.https" in done.stderr
    assert "django" not in done.stderr
