import pytest

from scheduling.actions.connections import try_connection
from scheduling.actions.projects import delete_project
from scheduling.actions.schedules import delete_schedule, save_schedule
from scheduling.actions.values import delete_value
from scheduling.engine.holdings import read_holdings
from scheduling.models import AuditEntry, Environment, ProjectValue
from scheduling.sealing import Unreadable
from scheduling.shapes import Invalid
from tests.support.factories import (
    ADMIN,
    make_job,
    make_operation,
    make_project,
    make_schedule,
    schedule_spec,
)
from tests.values.support import make_environment, store

pytestmark = pytest.mark.usefixtures("db", "clock")

URL = "postgresql://ada:hunter2@127.0.0.1/days"
ASKING = [{"kind": "sql", "connection": "days", "query": "SELECT 1"}]


def held(environment="default"):
    place = make_project().pk, Environment.objects.get(name=environment).pk
    return read_holdings([place])[place]


def test_an_environments_own_value_wins_and_is_never_lent_to_another():
    make_environment("test")
    store("variable", "REGION", "us", "test")
    store("variable", "REGION", "eu")
    store("secret", "TOKEN", "real", "default")
    store("connection", "days", URL, "default")
    store("variable", "OTHER", "x", project=make_project("other"))
    assert {name: (v.text, v.source) for name, v in held().variables.items()} == {
        "REGION": ("eu", "project variable")
    }
    region = held("test").variables["REGION"]
    assert (region.text, region.source) == ("us", "environment variable")
    assert (dict(held().secrets), dict(held().connections)) == ({"TOKEN": "real"}, {"days": URL})
    assert not held("test").secrets
    assert not held("test").connections


@pytest.mark.parametrize("size", [1, 5])
def test_any_number_of_places_is_one_query(size, django_assert_num_queries):
    rows = [store("secret", "A", f"{n}", "default", make_project(f"{n}")) for n in range(size)]
    with django_assert_num_queries(1):
        found = read_holdings([(row.project_id, row.environment_id) for row in rows])
        assert [each.secrets["A"] for each in found.values()] == [f"{n}" for n in range(size)]


def test_secrets_and_urls_are_in_no_row_and_no_audit_entry():
    store("secret", "TOKEN", "hunter2")
    delete_value(store("secret", "TOKEN", "hunter2 again"), by=ADMIN)
    store("connection", "days", URL)
    assert "hunter2" not in f"{[*ProjectValue.objects.values(), *AuditEntry.objects.values()]}"
    assert "hunter2" not in repr(held())
    entries = AuditEntry.objects.filter(target_kind="secret").order_by("pk")
    assert [entry.action for entry in entries] == ["created", "changed", "deleted"]


def test_a_variables_change_is_audited_and_the_same_value_is_no_change():
    for text in ("eu", "eu", "us"):
        store("variable", "REGION", text, "default")
    entries = AuditEntry.objects.filter(target_kind="variable").order_by("pk")
    assert [*entries.values_list("target_name", "before", "after")] == [
        ("REGION in default", "", '{"value": "eu"}'),
        ("REGION in default", '{"value": "eu"}', '{"value": "us"}'),
    ]


def test_another_key_reads_nothing_but_can_replace_it(settings):
    row = store("connection", "days", "sqlite://")
    settings.SECRET_KEY = "another key"
    with pytest.raises(Unreadable):
        held().connections["days"]
    with pytest.raises(Invalid, match="cannot be decrypted"):
        try_connection(row, by=ADMIN)
    assert try_connection(store("connection", "days", "sqlite://"), by=ADMIN).startswith("sqlite 3")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("variable", "1st", "x"), "do not start with a digit"),
        (("secret", "ROTA_KEY", "x"), "kept for facts"),
        (("secret", "TOKEN", ""), "required"),
        (("secret", "TOKEN", "a\0b"), "NUL"),
        (("variable", "A", "x", "defualt"), "Did you mean “default”"),
    ],
)
def test_bad_input_is_refused(arguments, cause):
    with pytest.raises(Invalid, match=cause):
        store(*arguments)
    assert not ProjectValue.objects.exists()


def test_a_schedule_must_name_a_connection_that_exists():
    store("connection", "dais", URL)
    with pytest.raises(Invalid, match=r"triggers\.0\.connection: .* Did you mean “dais”"):
        make_schedule(triggers=ASKING)


def test_a_job_needs_the_connection_in_its_own_environment():
    make_environment("test")
    store("connection", "days", URL, "test")
    with pytest.raises(Invalid, match="runs in default, where the connection “days” has no URL"):
        make_job(schedule=make_schedule(triggers=ASKING))
    plain = make_job("plain").schedule
    with pytest.raises(Invalid, match="has no URL"):
        spec = schedule_spec("plain", triggers=ASKING)
        save_schedule(plain.project, spec, by=ADMIN, schedule=plain)


def test_a_connection_is_deleted_only_once_no_schedule_names_it():
    row, schedule = store("connection", "days", URL), make_schedule(triggers=ASKING)
    with pytest.raises(Invalid, match="schedule “hourly” still uses the connection “days”"):
        delete_value(row, by=ADMIN)
    delete_schedule(schedule, by=ADMIN)
    delete_value(row, by=ADMIN)
    assert not ProjectValue.objects.exists()


def test_a_step_keeps_its_connection_too():
    row = store("connection", "days", URL)
    step = {"name": "ask", "kind": "sql", "connection": "days", "statements": "SELECT 1"}
    make_operation(steps=[step])
    with pytest.raises(Invalid, match="operation “load” still uses"):
        delete_value(row, by=ADMIN)


def test_one_environments_url_may_go_while_its_jobs_have_another():
    shared, own = store("connection", "days", URL), store("connection", "days", URL, "default")
    store("connection", "days", URL, make_environment("test").name)
    make_job(schedule=make_schedule(triggers=ASKING))
    delete_value(own, by=ADMIN)
    with pytest.raises(Invalid, match="job “job” still uses “days” in default"):
        delete_value(shared, by=ADMIN)


def test_deleting_a_project_erases_what_it_stored():
    store("connection", "days", URL)
    store("secret", "TOKEN", "x")
    make_job(schedule=make_schedule(triggers=ASKING))
    delete_project(make_project(), by=ADMIN)
    assert not ProjectValue.objects.exists()


def test_a_connection_stays_while_a_deployed_plan_still_asks_it():
    row, schedule = store("connection", "days", URL), make_schedule(triggers=ASKING)
    make_job(schedule=schedule, environment=make_environment("live").name)
    Environment.objects.filter(name="live").update(deploys_on_save=False)
    save_schedule(schedule.project, schedule_spec(), by=ADMIN, schedule=schedule)
    with pytest.raises(Invalid, match="still uses “days” in live"):
        delete_value(row, by=ADMIN)
