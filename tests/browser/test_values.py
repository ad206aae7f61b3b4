import pytest
from playwright.sync_api import expect


def create(page, kind, name, label, text, environment="Every environment"):
    page.get_by_role("link", name=f"New {kind}").first.click()
    page.get_by_label("Name").fill(name)
    page.get_by_label("Environment").select_option(label=environment)
    page.get_by_label(label).fill(text)
    page.get_by_role("button", name=f"Create {kind}").click()
    expect(page.get_by_text(f"Saved the {kind}")).to_be_visible()


@pytest.mark.one_database
def test_values_are_entered_tested_and_deleted(page, service):
    service.apply("project: bank")
    page.goto("/projects/1/")
    page.get_by_role("link", name="Setup").click()
    create(page, "variable", "REGION", "Value", "eu")
    create(page, "variable", "REGION", "Value", "us-east " * 30, "default")
    create(page, "secret", "TOKEN", "Value", "hunter2")
    expect(page.get_by_role("row", name="TOKEN")).to_contain_text("Secret")
    assert "hunter2" not in page.content()

    page.get_by_role("link", name="Connections").click()
    create(page, "connection", "scratch", "URL", "sqlite://")
    page.get_by_role("button", name="Test scratch").click()
    expect(page.get_by_text("“scratch” answers: sqlite 3")).to_be_visible()
    page.get_by_role("button", name="Delete scratch").click()
    page.get_by_role("button", name="Delete connection").click()
    expect(page.get_by_text("No connections yet")).to_be_visible()

    page.get_by_role("link", name="Settings").click()
    page.get_by_label("The organisation's override").fill("Asia/Tokyo")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved the zones")).to_be_visible()
