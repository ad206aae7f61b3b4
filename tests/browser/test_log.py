import json

import pytest
from playwright.sync_api import expect

from tests.browser.steps import press, waiting_for

pytestmark = pytest.mark.one_database


def start(page, service, *commands):
    steps = [{"name": "print", "kind": "command", "command": "; ".join(commands)}]
    service.apply(json.dumps({"project": "shop", "operations": {"print": {"steps": steps}}}))
    service.rota("run", "shop/print", check=True)
    page.goto("/runs/1/")
    return page.get_by_role("log")


def test_a_long_log_is_followed_searched_and_linked_to_by_keyboard(page, service, tmp_path):
    log = start(
        page,
        service,
        r"printf '\033[31m<img src=x> red\033[0m\n'",
        "seq -f 'line %g of a log that is long enough to come in pages' 60000",
        r"printf '\r10%%'",
        waiting_for(tmp_path / "on"),
        r"printf '\r100%%\n'",
        waiting_for(tmp_path / "further"),
        "head -c 3000000 /dev/zero | tr '\\0' x; echo; echo over",
    )
    lines, marked = log.locator(".line"), log.locator("[aria-current]")
    expect(lines.last).to_have_text("10%")
    (tmp_path / "on").touch()
    expect(lines.last).to_have_text("100%")
    expect(lines.last).to_be_in_viewport()
    expect(lines.nth(-2)).to_contain_text("line 60000 ")

    page.keyboard.press("/")
    page.keyboard.type("LINE 3123")
    expect(page.get_by_text("1 of 11", exact=True)).to_be_visible()
    page.keyboard.press("Enter")
    expect(marked).to_contain_text("line 31230 ")
    assert page.evaluate("CSS.highlights.get('found').size") >= 10

    # What is being read stays put while more is printed.
    (tmp_path / "further").touch()
    expect(page.locator("#heading")).to_contain_text("Succeeded")
    expect(marked).to_be_in_viewport()
    log.press("j")
    page.reload()
    expect(marked).to_contain_text("line 31231 ")
    expect(marked).to_be_in_viewport()

    log.press("Home")
    expect(log.get_by_text("<img src=x> red")).to_have_css("--colour", "#ff7b72")
    for _ in range(6):
        last = lines.last.text_content()
        log.evaluate("log => log.scrollTop = log.scrollHeight")
        expect(lines.last).not_to_have_text(last)
    numbers = [int(text.split()[1]) for text in lines.all_text_contents()]
    assert numbers == list(range(numbers[0], numbers[-1] + 1))
    assert numbers[0] > 1 and len(numbers) <= 2_000

    press(page, "Go to the end")
    expect(lines.last).to_have_text("over")
    expect(lines.last).to_be_in_viewport()
    assert len(log.text_content()) < 200_000
