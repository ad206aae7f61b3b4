import pytest

from scheduling.actions import Actor, Denied
from scheduling.actions.channels import delete_channel, save_channel
from scheduling.files.apply import apply
from scheduling.files.project_file import ProjectFile, export
from scheduling.models import AuditEntry, Channel, Job, Plan, Project, Task, User
from scheduling.sealing import unseal
from scheduling.shapes import Invalid
from scheduling.specs.alerts import ChannelSpec
from tests.alerts.support import make_channel, rule
from tests.support.factories import ADMIN, make_job, make_project

pytestmark = pytest.mark.usefixtures("db", "clock")

URL = "json://127.0.0.1/s3cret"


def test_rules_survive_export_and_apply():
    make_channel(URL)
    User.objects.create_user("ada")
    own = rule(not_succeeded_by="00:00", not_started_after="5m", task={"users": ["ada"]})
    make_project(alerts=[{"when": ["failure"], "channels": ["hook"], "log": "error", "task": {}}])
    job = make_job(alerts=[own], pause_after_failures=3)
    data = export(job.project)
    assert data["alerts"][0]["task"] == {}
    assert data["jobs"]["job"]["alerts"] == [{key: own[key] for key in own if key != "when"}]
    assert apply(ProjectFile.parse(data), by=ADMIN, prune=True) == []
    data["jobs"]["job"]["pause_after_failures"] = 4
    apply(ProjectFile.parse(data), by=ADMIN)
    assert (Job.objects.get().spec.pause_after_failures, Plan.objects.count()) == (4, 1)


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        (rule(), "Say what to alert on"),
        ({"when": "failure"}, "Say where the alert goes"),
        (rule("timeout", failures_in_a_row=2), "only in a rule that alerts on failure"),
        (rule("failure", email="ops"), "not an e-mail address"),
        (rule("failure", channels="hook"), "No channel “hook” has been granted"),
        (rule("failure", task={"users": "bob"}), "no user “bob”"),
        (rule("failure", task={"groups": "ops"}), "no group “ops”"),
    ],
)
def test_a_faulty_rule_is_refused_with_its_cause(faulty, cause):
    make_project("other")
    make_channel(URL, every_project=False, projects=["other"])
    for make in (make_project, make_job):
        with pytest.raises(Invalid, match=cause):
            make(alerts=[faulty])


@pytest.mark.parametrize("url", ["syslog://", "dbus://", "macosx://", "nonsense", " "])
def test_a_url_that_is_unusable_or_local_is_refused(url):
    with pytest.raises(Invalid) as refusal:
        make_channel(url)
    assert refusal.value.problems[0].path == ("url",)


def test_only_administrators_keep_channels(client):
    user = User.objects.create_user("bob")
    with pytest.raises(Denied):
        save_channel(ChannelSpec(name="hook", url=URL), by=Actor(user, "page"))
    client.force_login(user)
    assert {client.get(path).status_code for path in ("/channels/", "/channels/new/")} == {403}


def test_a_channel_in_use_is_neither_deleted_nor_withdrawn():
    channel = make_channel(URL)
    make_job(alerts=[rule("failure", channels="hook")])
    with pytest.raises(Invalid, match="job “warehouse/job” still sends"):
        delete_channel(channel, by=ADMIN)
    with pytest.raises(Invalid, match="still sends"):
        save_channel(ChannelSpec(name="hook"), by=ADMIN, channel=channel)
    save_channel(ChannelSpec(name="hook", projects=["warehouse"]), by=ADMIN, channel=channel)
    assert not Channel.objects.get().every_project


def test_a_channels_url_is_write_only(visitor, webhook):
    make_project()
    assert "s3cret" not in str(visitor.submit("/channels/new/", {"url": webhook.url}).content)
    visitor.save("/channels/new/", {"name": "hook", "url": webhook.url})
    path = f"/channels/{Channel.objects.get().pk}/"
    assert "s3cret" not in str(visitor.client.get(f"{path}edit/").content)
    assert "JSON, for warehouse" in visitor.save(f"{path}edit/", {"projects": "warehouse"}).text
    assert unseal(Channel.objects.get().sealed_url) == webhook.url
    assert "s3cret" not in str([*Channel.objects.values(), *AuditEntry.objects.values()])
    assert "Sent a test" in visitor.press(f"{path}test/")
    assert webhook.posts[0]["message"].startswith("ada sent this test.")
    visitor.confirm(f"{path}delete/")
    assert not Channel.objects.exists()


def test_each_target_of_a_rule_can_be_tested(visitor, mailbox, caplog, settings):
    job = make_job(alerts=[rule("failure", "lost_agent", log="warning", task={"users": "ada"})])
    assert "On failure, lost agent" in visitor.open(f"/jobs/{job.pk}/").text_of("alerts")

    def test(address):
        return visitor.press(f"/jobs/{job.pk}/alerts/test/?rule=0&to={address}")

    for address in ("email:ops@example.com", "log:warning", "task"):
        test(address)
    assert "no longer exists" in test("email:stranger@example.com")
    assert [recipients for recipients, _ in mailbox] == [["ops@example.com"]]
    assert "A test of alerts" in caplog.text
    assert Task.objects.get().users.get().username == "ada"
    settings.ROTA_EMAIL_URL = ""
    assert "No mail server is set" in test("email:ops@example.com")


def test_saving_the_forms_unchanged_keeps_the_rules(visitor):
    make_channel(URL)
    rules = [rule("missed", channels="hook", not_succeeded_by="07:00", task={"users": "ada"})]
    project, job = make_project(alerts=rules), make_job(alerts=rules, pause_after_failures=2)
    visitor.save(f"/projects/{project.pk}/edit/")
    visitor.save(f"/jobs/{job.pk}/edit/")
    assert (Project.objects.get().spec, Job.objects.get().spec) == (project.spec, job.spec)
    shown = visitor.open(f"/projects/{project.pk}/alerts/").text_of("alerts")
    assert "On missed times, no success by 07:00" in shown and "A task for everybody" in shown
