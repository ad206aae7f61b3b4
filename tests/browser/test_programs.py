"""What the pages hand to programs: files, tokens, trigger URLs, feeds and CSV."""

import httpx
import pytest
from playwright.sync_api import expect

from scheduling.files.writing import as_yaml
from tests.api.support import FILE
from tests.browser.steps import follow

pytestmark = pytest.mark.one_database


def revealed(page):
    secret = page.locator("#secret").inner_text()
    page.get_by_role("button", name="Done").click()
    return secret


def test_a_project_is_uploaded_and_then_used_by_programs(page, service, tmp_path):
    def call(method, url, **options):
        return httpx.request(method, url, trust_env=False, timeout=60, **options)

    (file := tmp_path / "warehouse.yaml").write_text(as_yaml(FILE))
    page.goto("/projects/")
    follow(page, "Apply a file")
    page.get_by_label("File", exact=True).set_input_files(file)
    expect(page.locator("#next-times")).to_contain_text("02:00:00 UTC")
    page.get_by_role("button", name="Apply").click()

    page.get_by_role("button", name="More for warehouse").click()
    page.get_by_role("button", name="Calendar feed").click()
    page.get_by_role("button", name="Make feed").click()
    assert "SUMMARY:load" in call("GET", revealed(page)).text

    page.get_by_role("link", name="load", exact=True).click()
    page.get_by_role("button", name="New URL").click()
    page.get_by_label("What calls it").fill("upload finished")
    page.get_by_role("button", name="Create URL").click()
    assert call("POST", revealed(page)).status_code == 201
    expect(page.locator("#trigger-urls")).to_contain_text("upload finished")
    with page.expect_download() as saved:
        page.get_by_role("link", name="CSV").click()
    assert ",warehouse," in saved.value.path().read_text()

    page.goto("/account/tokens/")
    page.get_by_role("button", name="New token").click()
    page.get_by_label("What it is for").fill("report")
    page.get_by_role("button", name="Create token").click()
    headers = {"Authorization": f"Bearer {revealed(page)}"}
    assert len(call("GET", f"{service.url}/api/v1/runs", headers=headers).json()["items"]) == 1
    expect(page.locator("#tokens")).to_contain_text("report")

    page.get_by_role("link", name="API reference").click()
    page.get_by_text("POST /api/v1/apply").click()
    expect(page.get_by_text("It cannot use")).to_be_visible()
