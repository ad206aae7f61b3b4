import shlex

import pytest
from playwright.sync_api import expect

from tests.remote.site import Member
from tests.support.service import ROTA


@pytest.mark.one_database
def test_the_pasted_line_starts_an_agent_that_the_page_follows(page, service, tmp_path):
    page.get_by_role("link", name="Agents", exact=True).click()
    page.get_by_role("link", name="Add agent").click()
    page.get_by_label("Name").fill("warehouse-1")
    page.get_by_label("Agent group").fill("warehouse")
    page.get_by_role("button", name="Add agent").click()
    setting, _, *arguments = shlex.split(page.locator("#line").inner_text())
    page.get_by_role("link", name="Done").click()
    row = page.get_by_role("row", name="warehouse-1")
    expect(row).to_contain_text("Not started")

    environment = dict([setting.split("=")], ROTA_HOME=str(tmp_path / "far"), TZ="Asia/Tokyo")
    agent = Member([*ROTA, *arguments], environment, tmp_path / "agent.log")
    try:
        expect(row).to_contain_text("Online")
        expect(row).to_contain_text("Asia/Tokyo")
        row.get_by_role("switch").click()
        expect(row.get_by_role("switch")).not_to_be_checked()
        row.get_by_role("button", name="More for").click()
        row.get_by_role("button", name="New token").click()
        page.get_by_role("button", name="Make a new token").click()
        expect(page.get_by_role("dialog")).to_contain_text("ROTA_AGENT_TOKEN=")
        assert agent.process.wait(30) == 1
    finally:
        agent.kill()
