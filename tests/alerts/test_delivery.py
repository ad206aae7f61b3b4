import subprocess
import sys

import pytest

from scheduling.engine.alerts import outbox
from scheduling.engine.alerts.courier import Courier
from scheduling.engine.alerts.tidy import tidy
from scheduling.engine.alerts.workers import alerting
from scheduling.models import Message, Outlet, Run, Task, Trouble
from tests.alerts.support import (
    deliver,
    make_channel,
    mute_server,
    notice_all,
    open_tasks,
    play,
    rule,
)
from tests.engine.test_races import together
from tests.support.factories import make_job, make_jobs, make_project, make_schedule
from tests.support.service import eventually

pytestmark = pytest.mark.usefixtures("agent")

TO_HOOK = {"when": "failure", "channels": "hook"}


def test_a_mail_has_the_job_the_reason_the_end_of_the_log_and_a_link(mailbox, agent, visitor):
    job = make_job("<b>=?é", alerts=[rule("failure")])
    output = "".join(f"50%\rline {n}\n" for n in range(500))
    output += "\x1b[31m<i>boom\0\x1b[0m\r\n.\nBcc: x\n"
    play(job, agent, "failed", output=output)
    deliver()
    [(recipients, mail)] = mailbox
    body, path = mail.get_content().replace("\r\n", "\n"), f"/runs/{Run.objects.get().pk}/"
    assert (recipients, mail.get_content_type()) == (["ops@example.com"], "text/plain")
    assert mail["Subject"] == "[Rota] warehouse/<b>=\u200b?é failed"
    assert body.startswith(f"The step failed.\n\nhttps://rota.example.com{path}\n")
    assert body.endswith("line 499\n<i>boom\n.\nBcc: x\n")
    assert "line 400" not in body
    assert "<b>=?é" in visitor.open(path).text


def test_a_webhook_gets_text_that_mentions_nobody(webhook, agent):
    make_channel(webhook.url)
    play(make_job(alerts=[TO_HOOK]), agent, "failed", output='"<!channel> @everyone a@b.c')
    deliver()
    [post] = webhook.posts
    assert (post["title"], post["type"]) == ("warehouse/job failed", "failure")
    assert post["message"].endswith('"<\u200b!channel> @\u200beveryone a@b.c')


def test_the_log_gets_one_line_at_the_chosen_level(agent, caplog):
    job = make_job(alerts=[{"when": "failure", "log": "critical"}])
    play(job, agent, "failed", output="one\ntwo")
    deliver()
    [record] = [record for record in caplog.records if record.name == "rota.alerts"]
    assert record.levelname == "CRITICAL"
    assert record.getMessage().startswith('warehouse/job failed: "The step failed.')
    assert record.getMessage().endswith('one\\ntwo"')


def test_a_failing_channel_is_retried_and_shown_until_it_works(webhook, agent, clock, visitor):
    make_channel(webhook.url)
    webhook.status = 503
    play(make_job(alerts=[TO_HOOK]), agent, "failed")
    tries = []
    for wait in ("1s", "9s", "1s", "19s", "1s"):
        clock.advance(wait)
        deliver()
        tries.append(len(webhook.posts))
    assert tries == [1, 1, 2, 2, 3]
    assert open_tasks() == [("Alerts do not reach hook", 1)]
    shown = visitor.open("/channels/").text
    assert "HTTP status 503" in shown and "s3cret" not in shown
    webhook.status = 200
    clock.advance("40s")
    deliver()
    assert (len(webhook.posts), open_tasks(), outbox.unsent().count()) == (4, [], 0)
    assert "Failing" not in visitor.open("/channels/").text


def test_a_redirect_is_not_followed(webhook, agent):
    make_channel(webhook.url)
    webhook.status = 307
    play(make_job(alerts=[TO_HOOK]), agent, "failed")
    deliver()
    assert (len(webhook.posts), Outlet.objects.get().failures) == (1, 1)


def test_a_refused_recipient_costs_the_others_no_repeat(mailbox, agent, clock):
    job = make_job(alerts=[rule("failure", email="nobody@example.com, ops@example.com")])
    play(job, agent, "failed")
    for _ in range(2):
        deliver()
        clock.advance("1m")
    assert (len(mailbox), str(Outlet.objects.get(failures=2))) == (1, "nobody@example.com")


def test_a_hanging_mail_server_holds_up_no_channel_and_no_run(webhook, agent, settings, clock):
    make_channel(webhook.url)
    crowd = [f"person{n}@example.com" for n in range(80)]
    job = make_job(alerts=[rule("failure", "success", email=crowd, channels="hook")])
    courier = Courier()
    with mute_server() as server:
        settings.ROTA_EMAIL_URL = f"smtp://127.0.0.1:{server.getsockname()[1]}"
        for count, state in enumerate(("failed", "succeeded"), 1):
            play(job, agent, state)
            deliver(courier, until=lambda count=count: len(webhook.posts) == count)
        assert sum(each.outlet.address.startswith("email") for each in courier.under_way) == 8
        clock.advance(outbox.LEASE)
        courier.collect(clock.now)
        assert Outlet.objects.filter(address__startswith="email", failures=1).count() == 8


def test_a_thousand_failures_make_one_mail_and_leave_the_inbox_usable(
    mailbox, agent, clock, visitor
):
    make_project(alerts=[rule("failure", task={})])
    make_jobs(1_000, make_schedule())
    clock.set("09:00")
    agent.work("failed")
    notice_all()
    deliver()
    [(_, mail)] = mailbox
    assert mail["Subject"].startswith("[Rota] 1,000 alerts: warehouse/bulk")
    assert "And 980 more" in mail.get_content()
    assert visitor.open("/tasks/").text_of("inbox-count") == "11 open"
    digest = Task.objects.get(key__startswith="digest")
    assert digest.count == digest.parts.count() == 990
    clock.set("10:00")
    agent.work()
    notice_all()
    assert open_tasks() == []


def test_a_steady_stream_is_held_for_a_digest_at_the_end_of_the_minute(mailbox, agent, clock):
    job = make_job(alerts=[rule("success")])
    for _ in range(9):
        play(job, agent, "succeeded")
        deliver()
    assert len(mailbox) == 5
    clock.advance("1m")
    deliver()
    assert [mail["Subject"][:15] for _, mail in mailbox[5:]] == ["[Rota] 4 alerts"]


@pytest.mark.django_db(transaction=True)
def test_two_schedulers_send_a_message_once(mailbox, agent):
    play(make_job(alerts=[rule("failure")]), agent, "failed")
    together(deliver, deliver, deliver)
    assert len(mailbox) == 1


@pytest.mark.django_db(transaction=True)
def test_the_schedulers_threads_mail_a_delay_while_the_run_waits(mailbox, tick_at, clock):
    make_job(alerts=[rule(not_started_after="30s")])
    tick_at("09:00")
    with alerting():
        clock.advance("30s")
        eventually(lambda: mailbox)
    assert mailbox[0][1]["Subject"] == "[Rota] warehouse/job did not start on time"
    assert Run.objects.get().state == "waiting"


def test_a_send_whose_scheduler_died_is_made_again(mailbox, agent, clock):
    play(make_job(alerts=[rule("failure")]), agent, "failed")
    outbox.take(["email:ops@example.com"], clock.now)
    deliver()
    assert mailbox == []
    clock.advance(outbox.LEASE)
    deliver()
    assert len(mailbox) == 1


def test_old_messages_and_resolved_tasks_are_pruned(agent, clock):
    play(make_job(alerts=[rule("failure", task={})]), agent, "failed", "succeeded", "failed")
    left = []
    for wait in ("6d", "2d", "83d"):
        clock.advance(wait)
        tidy(clock.now)
        left.append([kind.objects.count() for kind in (Message, Outlet, Task, Trouble)])
    assert left == [[2, 1, 2, 1], [0, 0, 2, 1], [0, 0, 1, 1]]


@pytest.mark.one_database
def test_apprise_is_loaded_only_on_use(tmp_path):
    code = (
        "import django, sys; django.setup();"
        "import console.urls, scheduling.management.commands.scheduler;"
        "print('apprise' in sys.modules)"
    )
    settings = {"DJANGO_SETTINGS_MODULE": "console.settings", "ROTA_HOME": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", code], env=settings, capture_output=True, text=True
    )
    assert done.stdout == "False\n", done.stderr
