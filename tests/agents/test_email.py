import csv
import io
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from scheduling.mail import MailError, MailServer
from tests.agents.bench import AWKWARD
from tests.agents.test_sql import sql
from tests.support.ports import free_port


class Inbox(list):
    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.append(
            (envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default))
        )
        return "250 OK"


@pytest.fixture
def inbox():
    inbox = Inbox()
    server = Controller(inbox, hostname="127.0.0.1", port=free_port())
    url = f"smtp://127.0.0.1:{server.port}?from=rota+reports@example.com"
    inbox.grants = {"mail_url": url, "connections": {"db": "sqlite://"}}
    server.start()
    yield inbox
    server.stop()


def email(**options):
    return {"name": "send", "kind": "email", "to": "ops@example.com", "subject": "Hi", **options}


def test_a_report_carries_a_querys_rows_and_values_as_text(bench, inbox):
    query = sql("SELECT :NOTE AS note, '=1+1' AS formula, -5 AS n, NULL AS absent")
    send = email(to=["a@example.com", "${TEAM}"], subject="${NOTE}", body="${NOTE}", attach="query")
    values = {"NOTE": AWKWARD, "TEAM": "b@example.com; c@example.com"}
    assert bench.run(query, send, values=values, grants=inbox.grants).reason == ""
    ((recipients, message),) = inbox
    assert recipients == ["a@example.com", "b@example.com", "c@example.com"]
    assert (message["From"], message["Subject"]) == ("rota+reports@example.com", AWKWARD)
    assert message.get_body().get_content().rstrip() == AWKWARD
    (rows,) = message.iter_attachments()
    assert rows.get_filename() == "query-2030-03-29.csv"
    assert list(csv.reader(io.StringIO(rows.get_content()))) == [
        ["\ufeffnote", "formula", "n", "absent"],
        [AWKWARD, "'=1+1", "-5", ""],
    ]


@pytest.mark.parametrize("text", ["a\r\nBcc: x@example.com", "=?utf-8?q?a=0ABcc:_x@example.com?="])
def test_a_subject_adds_no_header(bench, inbox, text):
    bench.run(email(subject="${V}"), values={"V": text}, grants=inbox.grants)
    ((recipients, message),) = inbox
    assert (recipients, message["Bcc"]) == (["ops@example.com"], None)


@pytest.mark.parametrize(
    ("to", "reason"),
    [
        (AWKWARD, "is not an e-mail address"),
        ("=?utf-8?q?a=40b=2Cc?=@example.com", "is not an e-mail address"),
        (" ", "It has no recipients."),
        ("nobody@example.com", "refused these recipients: nobody@example.com."),
        ("ops@example.com, nobody@example.com", "refused these recipients: nobody@example.com."),
    ],
)
def test_a_recipient_who_cannot_be_reached_fails_the_step(bench, inbox, to, reason):
    assert reason in bench.run(email(to="${TO}"), values={"TO": to}, grants=inbox.grants).reason


def test_nothing_is_sent_without_the_rows(bench, inbox):
    run = bench.run(sql("SELECT 1", when="false"), email(attach="query"), grants=inbox.grants)
    assert "There is nothing to attach" in run.reason
    assert not inbox


def test_nothing_is_sent_in_the_clear_when_tls_is_asked_for(bench, inbox):
    url = inbox.grants["mail_url"].replace("smtp://", "smtp+tls://user:hunter2@")
    run = bench.run(email(), grants={"mail_url": url})
    assert "STARTTLS" in run.reason
    assert "hunter2" not in repr(run.report)
    assert not inbox


@pytest.mark.parametrize("url", ["", "mail.example.com", "smtp://u:hunter2@host:port"])
def test_a_faulty_server_address_names_the_setting(url):
    with pytest.raises(MailError, match="ROTA_EMAIL_URL") as raised:
        MailServer.at(url)
    assert "hunter2" not in str(raised.value)
