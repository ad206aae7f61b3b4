import json
from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from scheduling.actions import Actor, Denied
from scheduling.actions.toggles import switch_on
from scheduling.files.crontab.importing import import_crontab
from scheduling.files.crontab.reader import read_crontab
from scheduling.models import Job, Membership, Operation, Project, Role, User
from scheduling.specs.crontab import CrontabSource
from tests.alerts.support import deliver, notice_all
from tests.files.test_apply import exported, put
from tests.groups.support import Member, change_group, make_group
from tests.runs.support import edit
from tests.support.factories import ADMIN, make_project
from tests.support.history import history, next_time

pytestmark = pytest.mark.usefixtures("db", "clock")

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def take(rota, tmp_path):
    def imported(text, *options):
        (tmp_path / "crontab").write_text(text)
        return rota("import-crontab", tmp_path / "crontab", "--project", "p", *options)

    return imported


@pytest.mark.parametrize("name", EXPECTED)
def test_each_case_gives_its_jobs_once_and_they_survive_export(rota, name):
    expected = EXPECTED[name]
    options = ["--project", "p", "--json", *["--system"] * (expected["format"] == "system")]
    for created in (len(expected["jobs"]), 0):
        result = rota("import-crontab", CASES / name, *options)
        report = json.loads(result.out)
        assert (result.code, report["jobs"]) == (0, expected["jobs"])
        assert [p["line"] for p in report["problems"]] == [p["line"] for p in expected["problems"]]
        assert (len(report["created"]), Job.objects.count()) == (created, len(expected["jobs"]))
    assert put(exported(), prune=True) == []


def test_a_job_keeps_crons_ways_and_waits_to_be_switched_on(take, pair, tick_at):
    a, _ = pair
    text = "SHELL=/bin/bash\nCRON_TZ=Asia/Tokyo\n# Tidies up\n0 18,19 * * * www /bin/tidy%yes"
    result = take(text, "--system", "--agent", "a")
    assert "no catch-up" in result.out
    assert "--allow-user www" in result.err
    job = Job.objects.get()
    assert (job.name, job.description, job.spec.missed) == ("tidy on a", "Tidies up", "none")
    made = job.operation.spec.dump()
    assert (made["agent"], made["overlap"], made["timeout"]) == ("a", "allow", "unlimited")
    [step] = job.operation.spec.steps
    assert (step.user, step.shell, step.stdin) == ("www", "/bin/bash", "yes\n")
    assert step.environment == {"PATH": "/usr/bin:/bin", "SHELL": "/bin/bash", "TZ": "UTC"}
    tick_at("09:00")
    assert history() == []
    switch_on(job, by=ADMIN)
    tick_at("10:00")
    assert a.takes() == ["tidy on a"]


def test_the_zone_is_the_one_given_or_else_the_agents(take):
    make_group()
    Member("a", timezone="Asia/Tokyo")
    take("0 20 * * * one", "--agent", "a")
    take("0 20 * * * two", "--agent", "a", "--timezone", "Europe/Paris")
    assert [next_time(job) for job in Job.objects.order_by("pk")] == ["11:00", "19:00"]


def test_a_line_is_known_by_its_machine_user_and_meaning(take, pair):
    def total(text, *options):
        assert take(text, *options).code == 0
        return Job.objects.count()

    assert total("@daily x", "--agent", "a") == 1
    edit(Operation.objects.get(), name="renamed", timeout="1h")
    assert total("MAILTO=a@example.com\n# now explained\n@daily\tx", "--agent", "a") == 1
    assert total("@daily x", "--agent", "b") == 2
    assert total("@daily x", "--agent", "b", "--user", "bob") == 3
    assert total("@daily x\n@daily x", "--agent", "a") == 4
    assert total("TARGET=other\n@daily x", "--agent", "a") == 5


def test_a_dry_run_saves_nothing_and_names_each_bad_line(take):
    result = take("@daily good\n61 * * * * bad\n@daily nul\0", "--dry-run")
    assert "line 1: would create “good”" in result.out
    assert "line 2: left out. “61” does not fit the minute field" in result.out
    assert "line 3: left out. Text cannot hold a NUL" in result.out
    assert "run as the agent's own" in result.err
    assert not Project.objects.exists()


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("@daily x", ["--agent", "nobody"], "There is no agent “nobody”"),
        ("@daily x", ["--group", "closed"], "not granted"),
        ("@daily x", ["--timezone", "Mars"], "no time zone"),
        ("@daily root x", ["--system", "--user", "bob"], "names the user on each line"),
        ("a shopping list", [], "No line of the file could be taken"),
    ],
)
def test_bad_input_changes_nothing(take, text, options, cause):
    make_group("closed", all_projects=False)
    result = take(text, *options)
    assert (result.code, Project.objects.exists()) == (2, False)
    assert cause in result.err


def test_any_output_is_mailed_and_silence_is_not(take, agent, mailbox, tick_at):
    assert "“root”, which is no e-mail" in take("MAILTO=ops@example.com, root\n@hourly x").err
    switch_on(Job.objects.get(), by=ADMIN)
    printed = "".join(f"row {number}\n" for number in range(500))
    for time, output in (("09:00", ""), ("10:00", printed)):
        tick_at(time)
        agent.work(output=output)
    notice_all()
    deliver()
    [(recipients, message)] = mailbox
    assert (recipients, message["Subject"]) == (["ops@example.com"], "[Rota] Output of p/x")
    assert message.get_content().replace("\r", "").startswith(printed)


def test_a_long_file_takes_as_many_queries_as_a_short_one(take):
    def queries(count):
        with CaptureQueriesContext(connection) as captured:
            take("".join(f"{n % 60} * * * * job-{count}-{n}\n" for n in range(count)))
        return len(captured)

    queries(1)
    assert queries(3) == queries(150)


def test_the_page_previews_and_then_creates(visitor, pair):
    typed = {"text": "@daily echo '<b>'\r\nstray", "user": "bob"}
    assert "Choose the agent or the group" in visitor.refused("/jobs/import/", typed).text
    preview = visitor.preview("/jobs/import/", typed := typed | {"agent": "a"})
    assert "echo '<b>'" in preview.text_of("taken")
    assert "Line 2" in preview.text_of("left-out")
    assert not Job.objects.exists()
    assert "Created 1 paused job. Left out 1 line: 2." in visitor.save("/jobs/import/", typed).text
    assert "Already imported" in visitor.preview("/jobs/import/", typed).text_of("taken")


def test_an_imported_job_passes_through_its_editors_unchanged(take, visitor, pair):
    text = "MAILTO=ops@example.com\nEMPTY=\nPAD=' x '\nSHELL=/bin/bash\n@daily cat%a%b"
    take(text, "--agent", "a", "--user", "bob")
    before, job = exported(), Job.objects.get()
    visitor.save(f"/operations/{job.operation_id}/edit/")
    visitor.save(f"/jobs/{job.pk}/edit/")
    assert exported() == before


def test_only_an_editor_of_the_project_may_import_or_preview(pair):
    change_group("built-in", all_projects=False)
    user, project = User.objects.create(username="bob"), make_project()
    membership = Membership.objects.create(project=project, user=user, role=Role.OPERATOR)

    def attempt(name="warehouse", **options):
        crontab, source = (
            read_crontab("@daily x", system=False),
            CrontabSource(project=name, agent="a"),
        )
        return import_crontab(crontab, source, by=Actor(user, via="page"), **options)

    for dry_run in (True, False):
        with pytest.raises(Denied):
            attempt(dry_run=dry_run)
    membership.role = Role.EDITOR
    membership.save()
    with pytest.raises(Denied):
        attempt("new")
    assert attempt().created == 1
