"""In Chromium, how often the page is redrawn while γ is dragged from side to side."""

import shutil
import time

from playwright.sync_api import sync_playwright

from benchmarks.browser import LINE, opened, settle, track_of
from benchmarks.common import MCFV, SHAPES, as_csv, make_episodes

SECONDS, SECONDS_A_SWEEP = 8, 2
FIRST = [(0, 1), (1, 1), (2, 1)]  # the episode in view, whose returns must depend on γ
# Counts, for each part of the page, the frames in which it differs from the frame before.
COUNT = """line => {
  const hosts = [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")];
  const strip = hosts.map((host) => host.shadowRoot).find((root) => root.querySelector(".chain"));
  const parts = [
    () => strip.querySelector(".chain").textContent,
    () => strip.querySelector(".panels").textContent,
    () => document.querySelector(".mcfv-numbers")?.textContent,
    () => document.querySelector(line)?.getAttribute("d"),
  ];
  const last = parts.map((read) => read());
  window.redraws = parts.map(() => 0);
  (function look() {
    parts.forEach((read, i) => {
      const now = read() ?? last[i];
      if (now !== last[i]) window.redraws[i] += 1;
      last[i] = now;
    });
    requestAnimationFrame(look);
  })();
}"""


def redraws_a_second(page):
    """Of the returns, the arithmetic, the values and the chart, the one that is redrawn least."""
    point = track_of(page)
    page.mouse.move(*point(0.3))
    page.mouse.down()
    settle(page)
    page.evaluate(COUNT, LINE)
    start = time.monotonic()
    while (elapsed := time.monotonic() - start) < SECONDS:
        there_and_back = 1 - abs(elapsed / SECONDS_A_SWEEP % 2 - 1)
        page.mouse.move(*point(0.3 + 0.65 * there_and_back))
    redraws = min(page.evaluate("window.redraws"))
    page.mouse.up()
    return redraws / SECONDS


def main():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        cases = {"default sample": (None, 15)}
        for shape, size in SHAPES.items():
            cases[f"a million steps, {shape}"] = as_csv([FIRST, *make_episodes(*size)]), 5
        for name, (data, target) in cases.items():
            with opened(browser, MCFV, data) as page:
                rate = redraws_a_second(page)
            missed = "" if rate >= target else " MISSED"
            print(f"{name:30}{rate:5.1f} redraws a second  target {target}{missed}", flush=True)
