"""The bytes that a first visit downloads."""

import shutil

from playwright.sync_api import sync_playwright

from benchmarks.common import MCFV, serving

TARGET = 3


def first_visit(browser):
    """Headers, bodies and WebSocket messages, until 3 s after the chart is drawn."""
    with serving(MCFV) as (address, _), browser.new_context() as context:
        page, requests, frames = context.new_page(), [], []
        context.on("requestfinished", lambda request: requests.append(request))
        page.on("websocket", lambda ws: ws.on("framereceived", lambda f: frames.append(len(f))))
        page.goto(f"http://{address}")
        page.locator(".mark-line path").first.wait_for()
        page.wait_for_timeout(3000)
        sizes = [request.sizes() for request in requests if request.url.startswith("http")]
        return sum(frames) + sum(s["responseHeadersSize"] + s["responseBodySize"] for s in sizes)


def main():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        size = first_visit(browser) / 1e6
    missed = " MISSED" if size > TARGET else ""
    print(f"Bytes for a first visit: {size:.2f} MB  target {TARGET} MB{missed}")
