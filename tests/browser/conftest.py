import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("the browser tests need Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    """The address of the app, started as a user would from outside the checkout."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("mcfv"), "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, cwd=tmp_path_factory.mktemp("elsewhere")) as process:
        try:
            for _ in range(300):
                with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/_stcore/health"):
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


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
