import sys

import psutil
from playwright.sync_api import expect

from tests.browser.actions import LINES
from tests.browser.processes import free_port, running

BUDGET = 700 * 2**20  # less than the real one, so that a few visits would exceed it
START = f"""
from mcfv.ui.plumbing import housekeeping
housekeeping.BUDGET = {BUDGET}
from mcfv.cli import main
main()
"""


def test_the_budget_holds_while_tabs_stay_open(browser, tmp_path):
    port, sizes = free_port(), []
    command = [sys.executable, "-c", START, "--no-browser", f"--port={port}"]
    with running(command, port, tmp_path) as process, browser.new_context() as context:
        for seed in range(7):
            page = context.new_page()
            page.goto(f"http://127.0.0.1:{port}/?world=loop&n=480000&seed={seed}&episode=9&walk=0")
            expect(page.locator(LINES).first).to_be_attached(timeout=60_000)
            sizes.append(psutil.Process(process.pid).memory_info().rss)
    assert max(sizes) < BUDGET
