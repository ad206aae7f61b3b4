import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.one_database


def test_the_system_page_follows_a_scheduler_that_is_replaced(page, service):
    page.goto("/system/")
    first = service.child("scheduler")
    row = page.locator("#processes tr", has_text="Scheduler")
    expect(row).to_contain_text(f"process {first.pid}")
    expect(page.locator("tr", has_text="Pruning")).to_contain_text("Not yet")
    first.kill()
    expect(row.filter(has_text="Alive")).not_to_contain_text(f"process {first.pid}")
    expect(page.get_by_role("heading", name="Internal jobs")).to_have_count(1)
