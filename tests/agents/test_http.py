import json
import socket
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, quote, unquote, urlsplit

import pytest

from agents.clients.http import send
from agents.workers.worker import StepFailed
from tests.agents.bench import AWKWARD

TRUSTED = {"trusted": True}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        parts = urlsplit(self.path)
        query = {name: text for name, (text,) in parse_qs(parts.query).items()}
        seen = {"method": self.command, "path": parts.path, "headers": self.headers}
        self.server.seen.append(SimpleNamespace(query=query, body=body, **seen))
        if parts.path == "/silent":
            self.rfile.read(1)
            return
        self.send_response(int(query.get("status", 307 if "to" in query else 200)))
        self.send_header("Location", query.get("to", "/"))
        self.end_headers()
        self.wfile.write(b"a\0\xff " + self.headers.get("X-Key", "").encode("latin-1"))

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start():
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
            server.seen, server.url = [], f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            stack.callback(server.shutdown)
            return server

        yield start


@pytest.fixture
def server(serve):
    return serve()


def http(url, **options):
    return {"name": "call", "kind": "http", "url": url, **options}


def test_a_value_stays_text_in_the_address_a_header_and_json(bench, server):
    step = http(
        "${BASE}/${NOTE}?q=${NOTE}", method="post", headers={"X": "${NOTE}"}, body='["${NOTE}"]'
    )
    run = bench.run(step, values={"NOTE": AWKWARD, "BASE": server.url}, grants=TRUSTED)
    (seen,) = server.seen
    assert (run.state, seen.method) == ("succeeded", "POST")
    assert (unquote(seen.path), seen.query) == (f"/{AWKWARD}", {"q": AWKWARD})
    assert seen.headers["X"].encode("latin-1").decode() == AWKWARD
    assert (seen.headers["Content-Type"], json.loads(seen.body)) == ("application/json", [AWKWARD])


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("application/x-www-form-urlencoded", "v=%3Ca%26+b"),
        ("text/xml; charset=utf-8", "v=&lt;a&amp; b"),
        ("text/plain", "v=<a& b"),
    ],
)
def test_a_value_is_escaped_to_suit_the_body(bench, server, kind, body):
    step = http(server.url, method="POST", headers={"content-type": kind}, body="v=${V}")
    bench.run(step, values={"V": "<a& b"}, grants=TRUSTED)
    assert server.seen[0].body == body


def test_the_log_has_the_answer_and_no_secret(bench, server):
    step = http(server.url + "/?key=${KEY}", headers={"X-Key": "${KEY}"})
    run = bench.run(step, grants=TRUSTED | {"secrets": {"KEY": "open sesame"}})
    assert run.log == f"[GET {step['url']}]\n[200 OK]\na\0\ufffd ***\n"


@pytest.mark.parametrize(
    ("status", "expected", "reason"),
    [
        (201, [], ""),
        (500, [], "The answer was 500 Internal Server Error."),
        (404, [404], ""),
        (200, [201, 202], "The answer was 200 OK, not 201 or 202."),
        (302, [302], ""),
    ],
)
def test_the_status_decides(bench, server, status, expected, reason):
    step = http(f"{server.url}/?status={status}", expected_status=expected, follow_redirects=False)
    assert bench.run(step, grants=TRUSTED).steps[0].reason == reason


@pytest.mark.parametrize(
    ("url", "value", "reason"),
    [
        ("{}/", "a\r\nOther: 1", "would hold a line break"),
        ("{}/${{V}}/a", "..", "cannot stand in an address"),
        ("{}/${{W}}", "a", "The run has no value “W”"),
        ("${{V}}", "words", "The address is not valid"),
        ("http://xn--/", "a", "The address is not valid"),
    ],
)
def test_a_faulty_request_is_not_sent(bench, server, url, value, reason):
    step = http(url.format(server.url), headers={"X": "${V}"})
    assert reason in bench.run(step, values={"V": value}, grants=TRUSTED).reason
    assert not server.seen


def test_a_refused_connection_is_one_sentence(bench):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        run = bench.run(http(f"http://127.0.0.1:{deaf.getsockname()[1]}"), grants=TRUSTED)
    assert "Connection refused" in run.reason
    assert "Traceback" not in run.log


def test_a_silent_server_does_not_hold_up_a_cancel(bench, server):
    attempt = bench.start(http(f"{server.url}/silent"), grants=TRUSTED)
    bench.until(lambda: server.seen)
    bench.cancel(attempt)
    run = bench.finish(attempt)
    assert (run.state, run.log) == ("cancelled", f"[GET {server.url}/silent]\n")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_an_untrusted_step_reaches_loopback_only_if_allowed(bench, server, host):
    step = http(f"http://{host}:{server.server_port}")
    assert "ROTA_ALLOWED_NETWORKS" in bench.run(step).reason
    assert not server.seen
    assert bench.run(step, grants={"allowed_networks": "127.0.0.0/8, ::1"}).state == "succeeded"
    assert server.seen[0].headers["Host"] == f"{host}:{server.server_port}"


def test_trust_does_not_follow_a_redirect_to_another_host(bench, serve):
    first, second = serve(), serve()
    run = bench.run(http(f"{first.url}/?to=http://localhost:{second.server_port}"), grants=TRUSTED)
    assert "localhost has a private, loopback or link-local address" in run.reason
    assert (len(first.seen), second.seen) == (1, [])


def test_own_headers_follow_a_redirect_on_the_same_server_alone(bench, serve):
    first, second = serve(), serve()
    url = f"{first.url}/?to={quote(f'/next?to={second.url}')}"
    bench.run(http(url, method="POST", headers={"X-Key": "k"}, body="text"), grants=TRUSTED)
    seen = [(each.headers["X-Key"], each.body) for each in first.seen + second.seen]
    assert seen == [("k", "text"), ("k", "text"), (None, "text")]


def test_a_name_is_resolved_once_and_again_after_each_redirect(server, monkeypatch):
    answers, resolve = ["127.0.0.1", "10.1.2.3"], socket.getaddrinfo

    def changing(host, *args, **kwargs):
        if host == "127.0.0.1":
            return resolve(host, *args, **kwargs)
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (answers.pop(0), 0))]

    def only_ours(address, *args, connect=socket.create_connection, **kwargs):
        assert address == server.server_address
        return connect(address, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", changing)
    monkeypatch.setattr(socket, "create_connection", only_ours)
    plain = {"method": "GET", "headers": {}, "body": "", "expected": (), "follow_redirects": True}
    url = f"http://shop.test:{server.server_port}/?to=/next"
    with pytest.raises(StepFailed, match=r"10\.1\.2\.3"):
        send(url=url, trusted=False, allowed_networks="127.0.0.1", **plain)
    assert len(server.seen) == 1
