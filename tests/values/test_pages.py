import pytest
from django.urls import reverse

from scheduling.models import Organisation, ProjectValue, User
from tests.support.factories import make_job, make_project
from tests.support.history import next_time
from tests.values.support import make_environment, store


def new(kind):
    return f"{reverse(f'{kind}-new')}?project={make_project().pk}"


def tab(name="variables"):
    return reverse(f"project-{name}", args=[make_project().pk])


def of(value, action):
    return reverse(action, args=[value.pk])


def test_a_variable_is_created_edited_and_deleted(visitor):
    page = visitor.save(new("variable"), {"name": "REGION", "value": "<b>eu</b>"})
    assert "<b>eu</b>" in page.text_of("list")
    value = ProjectValue.objects.get()
    assert visitor.open(of(value, "value-edit")).form_data()["value"] == "<b>eu</b>"
    assert "usa" in visitor.save(of(value, "value-edit"), {"value": "usa"}).text_of("list")
    assert "Delete the variable “REGION”?" in visitor.press(of(value, "value-delete"))
    visitor.confirm(of(value, "value-delete"))
    assert not ProjectValue.objects.exists()


@pytest.mark.parametrize(
    ("kind", "text"), [("secret", "hunter2\nline"), ("connection", "mysql://a:hunter2@/b")]
)
def test_what_is_write_only_reaches_no_page(visitor, kind, text):
    typed = {"name": "A", "environment": "default", "value": text}
    responses = [visitor.submit(new(kind), typed), visitor.submit(new(kind), typed)]
    value = ProjectValue.objects.get()
    urls = (tab(), tab("connections"), of(value, "value-edit"))
    responses += [visitor.client.get(url) for url in urls]
    assert [response.status_code for response in responses] == [302, 422, 200, 200, 200]
    for response in responses:
        assert "hunter2" not in response.text
        assert value.text not in response.text
    assert value.reveal() == text


def test_neither_a_blank_form_nor_a_taken_name_replaces_a_secret(visitor):
    value = store("secret", "TOKEN", "first")
    assert "required" in visitor.refused(of(value, "value-edit"), {}).text_of("notes-value")
    page = visitor.refused(new("secret"), {"name": "TOKEN", "value": "second"})
    assert "already has a value for every environment" in page.text_of("notes-name")
    assert ProjectValue.objects.get().reveal() == "first"


def test_choosing_an_environment_lists_what_a_run_there_gets(visitor):
    test = make_environment("test")
    for name, text, place in [("A", "a1", None), ("A", "a2", "test"), ("B", "b1", None)]:
        store("variable", name, text, place)
    store("variable", "C", "c1", "default")
    listed = visitor.open(f"{tab()}?environment={test.pk}").text_of("list")
    assert [text for text in ("a1", "a2", "b1", "c1") if text in listed] == ["a2", "b1"]


def test_the_lists_cost_the_same_at_any_size(visitor):
    costs = []
    for size in (1, 6):
        for number in range(size):
            store("secret", f"A{number}", "x", "default")
            store("connection", f"a{number}", "sqlite://", "default")
        costs.append([len(visitor.queries(tab(name))) for name in ("variables", "connections")])
    assert costs[0] == costs[1]


def test_the_test_button_names_the_server_or_the_cause(visitor, postgres_database):
    good = store("connection", "good", postgres_database.url)
    assert "“good” answers: postgresql 1" in visitor.press(of(good, "connection-test"))
    bad = store("connection", "bad", f"{postgres_database.url}_not")
    assert "does not exist" in visitor.press(of(bad, "connection-test"))


def test_the_settings_page_sets_and_lifts_the_override(visitor):
    job, url = make_job(cron="0 12 * * *"), reverse("settings")
    assert "no time zone" in visitor.refused(url, {"override": "Mars"}).text_of("notes-override")
    page = visitor.save(url, {"override": "europe/paris"})
    assert "replanned 1 job." in page.text
    assert (page.form_data()["override"], next_time(job)) == ("Europe/Paris", "11:00")
    visitor.save(url, {"override": ""})
    assert (Organisation.get().timezone, next_time(job)) == ("", "12:00")


def test_somebody_who_has_no_role_changes_and_tests_nothing(visitor):
    value = store("connection", "days", "sqlite://")
    User.objects.update(is_superuser=False)
    assert visitor.client.get(reverse("settings")).status_code == 403
    assert visitor.client.post(of(value, "value-edit"), {"value": "sqlite://"}).status_code == 404
    for action in ("value-delete", "connection-test"):
        assert visitor.client.post(of(value, action), {"confirmed": "yes"}).status_code == 404
