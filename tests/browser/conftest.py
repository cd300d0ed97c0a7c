import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.processes import free_port, running

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("the browser tests need Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="package")
def restart(browser, port, tmp_path_factory):
    """Starts the app as a user would, from outside the checkout, and gives a way to restart it."""
    command = [Path(sys.executable).with_name("mcfv"), "--no-browser", "--port", str(port)]
    with ExitStack() as stack:

        def start():
            stack.close()
            stack.enter_context(running(command, port, tmp_path_factory.mktemp("elsewhere")))

        start()
        yield start


@pytest.fixture(scope="package")
def port():
    return free_port()


@pytest.fixture(scope="package")
def server(restart, port):
    return f"http://127.0.0.1:{port}"


@pytest.fixture
def page(browser, server):
    """A browser tab. The test fails if the page throws or asks any other host for anything."""
    context = browser.new_context(base_url=server, viewport={"width": 1366, "height": 768})
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    local = server, "data:", "blob:"
    page.on("request", lambda r: r.url.startswith(local) or faults.append(r.url))
    yield page
    expect(page.get_by_test_id("stException")).to_have_count(0)
    context.close()
    assert faults == []
