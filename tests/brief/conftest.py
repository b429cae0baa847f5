import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium where there is one, else Playwright's own (`playwright install chromium`)."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_page(browser):
    """Opens a brief with the network blocked. The test fails if the page asks for anything or logs any error."""
    contexts, faults = [], []

    def opened(path, *, scripts=True, width=1280, **options):
        context = browser.new_context(
            offline=True, java_script_enabled=scripts, viewport={"width": width, "height": 900}, **options
        )
        contexts.append(context)
        page = context.new_page()
        page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
        page.goto(path.as_uri())
        if scripts:
            page.locator("#no-script").wait_for(state="detached")
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []
