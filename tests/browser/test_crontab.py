import getpass

import pytest
from playwright.sync_api import expect


@pytest.mark.one_database
def test_a_pasted_crontab_is_previewed_imported_and_run(page, service):
    page.get_by_role("link", name="Agent groups").click()
    page.get_by_role("link", name="built-in").click()
    expect(page.get_by_text("At work", exact=True)).to_be_visible()

    page.goto("/jobs/")
    page.get_by_role("link", name="Import a crontab").click()
    text = 'WHO=world\n# Greets\n0 3 * * * echo "$WHO $LOGNAME $(cat)"%input\n0 0 31 2 * parked\n'
    page.get_by_label("Crontab", exact=True).fill(text)
    page.get_by_label("Whose crontab it is").fill(getpass.getuser())
    page.get_by_label("The agent on its machine").select_option(index=1)
    expect(page.locator("#left-out")).to_contain_text("Line 4")
    expect(page.locator("#taken")).to_contain_text("1 new job")
    page.get_by_role("button", name="Create paused jobs").click()
    expect(page.get_by_text("Created 1 paused job.")).to_be_visible()

    name = page.locator("td.name a").first.inner_text()
    printed = service.rota("run", f"cron/{name}", "--wait").stdout
    assert f"world {getpass.getuser()} input" in printed
