"""The clients against servers that have a certificate for `localhost` alone."""

import ssl
import threading
from http.server import ThreadingHTTPServer

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from scheduling.mail import MailError, MailServer, compose
from tests.agents.test_email import Inbox
from tests.agents.test_http import Handler, http
from tests.support.certificates import write_certificate
from tests.support.ports import free_port


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return write_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def context(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    return context


def test_https_checks_the_name_though_it_connects_to_an_address(
    bench, certificate, context, monkeypatch
):
    monkeypatch.setitem(bench.workshop.basics, "SSL_CERT_FILE", certificate)
    # A project of its own, since a worker reads the certificates once.
    given = {"grants": {"allowed_networks": "127.0.0.1 ::1"}, "run": {"project": "tls"}}
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.socket = [], context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        right, wrong = (
            bench.run(http(f"https://{host}:{server.server_port}"), **given)
            for host in ("localhost", "127.0.0.1")
        )
        server.shutdown()
    assert (right.reason, len(server.seen)) == ("", 1)
    assert "CERTIFICATE_VERIFY_FAILED" in wrong.reason


@pytest.mark.filterwarnings("ignore:Session.login_data")
@pytest.mark.parametrize(("scheme", "option"), [("tls", "tls_context"), ("ssl", "ssl_context")])
def test_mail_signs_in_over_a_checked_connection(certificate, context, monkeypatch, scheme, option):
    def judge(server, session, envelope, mechanism, given):
        return AuthResult(success=given == (b"a@example.com", b"p/ss"), handled=False)

    def send(password, host):
        url = f"smtp+{scheme}://a%40example.com:{password}@{host}:{server.port}"
        MailServer.at(url).send(compose(["ops@example.com"], "Hi", ""))

    monkeypatch.setenv("SSL_CERT_FILE", certificate)
    inbox, options = Inbox(), {option: context, "authenticator": judge, "auth_require_tls": False}
    server = Controller(inbox, hostname="127.0.0.1", port=free_port(), **options)
    server.start()
    try:
        send("p%2Fss", "localhost")
        with pytest.raises(MailError, match="535"):
            send("wrong", "localhost")
        with pytest.raises(MailError, match="CERTIFICATE_VERIFY_FAILED"):
            send("p%2Fss", "127.0.0.1")
    finally:
        server.stop()
    assert [message["From"] for _, message in inbox] == ["a@example.com"]
