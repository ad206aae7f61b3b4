import pytest
from playwright.sync_api import expect

from tests.browser.steps import press

pytestmark = pytest.mark.one_database


def test_a_query_is_tested_in_the_editor_and_gives_the_job_its_time(page, service, tmp_path):
    (file := tmp_path / "bank.sqlite3").touch()
    service.apply(f"project: shop\nconnections:\n  bank: {{url: 'sqlite:///{file}'}}")
    page.goto("/jobs/new/")
    page.get_by_label("Command").fill("true")
    page.get_by_label("Name").fill("ask")
    page.get_by_label("Kind").select_option(label="SQL query")
    page.get_by_label("Connection").select_option("bank")
    page.get_by_label("Query").fill("SELECT at FROM nowhere")
    press(page, "Test")
    expect(page.locator("#trial")).to_contain_text("no such table")
    page.get_by_label("Query").fill("SELECT '2099-05-04 07:15'")
    expect(page.locator("#trial")).to_be_empty()
    press(page, "Test")
    expect(page.locator("#trial")).to_contain_text("4 May 2099 07:15")
    press(page, "Create job")
    expect(page.locator("#figures")).to_contain_text("4 May 2099 07:15")
