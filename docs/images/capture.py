"""Takes the manual's screenshots from a fresh demo.

With the test tools installed, from the repository's root: `python -m docs.images.capture`.
"""

import re
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tests.browser.steps import create_administrator
from tests.support.service import Service


def capture(page: Page) -> None:
    def save(name: str) -> None:
        page.mouse.move(0, 0)
        page.screenshot(path=Path(__file__).with_name(f"{name}.png"), animations="disabled")

    page.goto("/")
    save("today")
    failing = page.get_by_role("listitem").filter(has_text="Step “load” failed")
    failing.get_by_role("link", name=re.compile(r"Run #\d+")).click()
    page.get_by_role("log").get_by_text("lock timeout").wait_for()
    save("run")
    page.goto("/timeline/?span=3d")
    save("timeline")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        demo = Service(Path(folder))
        try:
            demo.start("--days", "10", command="demo")
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(
                base_url=demo.url,
                viewport={"width": 1440, "height": 900},
                color_scheme="light",
                timezone_id="Europe/London",
            )
            create_administrator(page, demo.setup_link, "admin")
            capture(page)
        finally:
            demo.stop()


if __name__ == "__main__":
    main()
