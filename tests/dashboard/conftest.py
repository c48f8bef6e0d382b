import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")):
        assert not os.environ.get("CI"), "CI must have chromium"
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def console():
    """The errors that the browser logged. A test that expects some takes them out."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def page(browser, server, console):
    with browser.new_context(base_url=server.url, viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and console.append(message.text))
        page.on("pageerror", lambda error: console.append(str(error)))
        yield page
