import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from scheduling.actions.starting import run_job
from scheduling.actions.values import delete_value
from scheduling.models import AuditEntry, ProjectValue, Run
from scheduling.shapes import Invalid
from scheduling.specs.order import RunOrder
from tests.runs.support import command, edit, inputs_of, order, runs, started
from tests.support.factories import ADMIN, make_job, make_operation, make_schedule, tick
from tests.values.support import make_environment, store

LADDER = ["A", "B", "C", "D", "E", "F"]


def test_each_source_outranks_the_weaker_ones_and_is_recorded(agent):
    settings = {name: {"default": "default"} for name in LADDER}
    profile = {"settings": dict.fromkeys(LADDER[3:], "profile")}
    operation = make_operation(settings=settings, profiles={"p": profile})
    for name in LADDER[1:]:
        store("variable", name, "project")
    for name in LADDER[2:]:
        store("variable", name, "environment", "default")
    job = make_job(operation=operation, profile="p", values=dict.fromkeys(LADDER[4:], "job"))
    run = run_job(job, by=ADMIN, order=RunOrder(profile="p", values={"F": "dialog"}))

    given = inputs_of(started(agent))
    store("variable", "B", "changed later")
    run.refresh_from_db()
    assert run.settled == given
    assert [(v.text, v.source.name) for v in map(given.values.get, LADDER)] == [
        (text, text.upper())
        for text in ("default", "project", "environment", "profile", "job", "dialog")
    ]


def test_one_environment_never_falls_back_to_another(agent):
    operation = make_operation(settings={"HOST": {}})
    test = make_environment("test")
    edit(operation, description="deployed in both")
    store("variable", "HOST", "production-db", "default")
    with pytest.raises(Invalid, match=r"values\.HOST: This setting is required"):
        order(operation, test)


def test_values_are_tidied_by_their_type(agent):
    types = {"N": "integer", "ON": "boolean", "DAY": "date"}
    operation = make_operation(settings={name: {"type": kind} for name, kind in types.items()})
    order(operation, values={"N": " 007", "ON": "Yes", "DAY": "2030-1-2"})
    texts = [value.text for value in inputs_of(started(agent)).values.values()]
    assert texts == ["7", "true", "2030-01-02"]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"SIZE": "many"}, "values.SIZE: Expected a whole number"),
        ({"SIZ": "1"}, "no such setting. Did you mean “SIZE”"),
        ({"PATH": "/tmp"}, "no such setting"),
        ({"A": "x" * 40_000, "B": "x" * 40_000}, "limited to 64 KiB"),
    ],
)
def test_a_bad_value_is_refused_and_makes_no_run(db, values, cause):
    settings = {
        "SIZE": {"type": "integer", "default": 1},
        "A": {"default": ""},
        "B": {"default": ""},
    }
    with pytest.raises(Invalid, match=cause):
        order(make_operation(settings=settings), values=values)
    assert not Run.objects.exists()


def test_steps_get_declared_secrets_only_and_the_run_records_their_names(agent):
    store("secret", "TOKEN", "s3cret-one")
    store("secret", "OTHER", "s3cret-two")
    run = order(make_operation(settings={"TOKEN": {"type": "secret"}}))
    assert started(agent).grants.secrets == {"TOKEN": "s3cret-one"}
    run.refresh_from_db()
    assert run.settled.values["TOKEN"].text == "TOKEN"
    assert "s3cret" not in str([*Run.objects.values(), *AuditEntry.objects.values()])


def test_a_secret_typed_where_its_name_belongs_is_not_repeated(db):
    with pytest.raises(Invalid) as refusal:
        order(make_operation(settings={"TOKEN": {"type": "secret"}}), values={"TOKEN": "hunter2"})
    assert "no secret" in str(refusal.value)
    assert "hunter2" not in str(refusal.value)


def test_a_job_with_a_required_setting_that_nothing_fills_is_refused(db):
    operation = make_operation(settings={"HOST": {}})
    with pytest.raises(Invalid, match=r"^values\.HOST: This setting is required"):
        make_job(operation=operation)
    assert not operation.jobs.exists()


def test_no_edit_may_leave_a_job_unable_to_start(db):
    store("variable", "SIZE", "5")
    operation = make_operation(settings={"SIZE": {"type": "integer"}, "OWN": {}})
    make_job("nightly", operation=operation, values={"OWN": "x"})
    changes = [
        lambda: edit(operation, settings={"SIZE": {}, "OWN": {}, "NEW": {}}),
        lambda: edit(operation, settings={"SIZE": {}}),
        lambda: store("variable", "SIZE", "five"),
        lambda: delete_value(ProjectValue.objects.get(), by=ADMIN),
        lambda: edit(
            operation, steps=[{"name": "q", "kind": "sql", "connection": "x", "statements": "1"}]
        ),
    ]
    for change in changes:
        with pytest.raises(Invalid, match="The job “nightly” could not start in default"):
            change()
    assert (operation.revisions.count(), ProjectValue.objects.get().text) == (1, "5")


def test_a_childs_required_settings_count_too(db):
    child = make_operation("child", settings={"HOST": {}})
    parent = make_operation("parent", steps=[runs("child")])
    with pytest.raises(Invalid, match=r"runs “child”.*HOST"):
        make_job(operation=parent)
    edit(parent, steps=[runs("child", values={"HOST": "${ROTA_ENVIRONMENT}"})])
    make_job("again", operation=parent)
    with pytest.raises(Invalid, match=r"“again” could not start.*PORT"):
        edit(child, settings={"HOST": {}, "PORT": {}})


def test_a_run_whose_value_went_while_it_waited_fails_with_the_cause(agent):
    store("variable", "HOST", "db")
    doomed, other = order(make_operation(settings={"HOST": {}})), order(make_operation("other"))
    delete_value(ProjectValue.objects.get(), by=ADMIN)
    assert started(agent).run_id == other.pk
    doomed.refresh_from_db()
    assert (doomed.state, doomed.admitted) == ("failed", False)
    assert "HOST: This setting is required" in doomed.reason


def test_the_business_date_is_the_due_date_in_the_schedules_zone_or_the_business_day_before(
    agent, clock
):
    schedule = make_schedule(cron="0 7 * * *", timezone="Pacific/Auckland")
    make_job("same", schedule=schedule)
    make_job("before", schedule=schedule, business_date="previous_business_day")
    clock.set("2030-03-10 18:00")  # Monday the 11th there
    tick()
    agent.claim()
    days = {run.job.name: str(run.business_date) for run in Run.objects.filter(state="running")}
    assert days == {"same": "2030-03-11", "before": "2030-03-08"}


def test_only_steps_that_need_them_get_the_mail_server_and_connections(agent, settings):
    settings.ROTA_EMAIL_URL = "smtp://mail"
    store("connection", "used", "sqlite://")
    store("connection", "unused", "sqlite://")
    query = {"name": "q", "kind": "sql", "connection": "used", "statements": "SELECT 1"}
    order(make_operation(steps=[command("a"), query]))
    grants = started(agent).grants
    assert (grants.connections, grants.mail_url) == ({"used": "sqlite://"}, "")


def test_settling_values_costs_no_query_per_run(agent):
    store("variable", "REGION", "eu")
    operation = make_operation(overlap="allow", settings={"N": {"default": "1"}})
    counts = []
    for size in (2, 40):
        for _ in range(size):
            order(operation)
        tick()
        with CaptureQueriesContext(connection) as queries:
            assert len(agent.claim()) == size
        counts.append(len(queries))
    assert counts[0] == counts[1]
