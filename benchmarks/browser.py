"""In Chromium, from a click on the γ slider to the painted chart, against a plain app."""

import re
import shutil
from contextlib import contextmanager
from statistics import median

from playwright.sync_api import sync_playwright

import mcfv
from benchmarks.common import MCFV, PLAIN, SHAPES, as_csv, make_episodes, report, same, serving
from mcfv.ui.state.samples import SAMPLES

LINE = ".mark-line.role-mark path"
WATCH = """line => {
  const drawn = () => document.querySelector(line)?.getAttribute("d");
  const before = drawn();
  window.took = null;
  addEventListener("pointerdown", () => {
    const start = performance.now();
    const painted = () => setTimeout(() => (window.took = performance.now() - start));
    const poll = () => (drawn() ?? before) === before ? requestAnimationFrame(poll) : painted();
    requestAnimationFrame(poll);
  }, { once: true, capture: true });
}"""


def settle(page):
    page.wait_for_selector(LINE, state="attached")
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_timeout(300)


@contextmanager
def opened(browser, command, data):
    """A tab on a new server, with the data uploaded."""
    with serving(command) as (address, _), browser.new_page() as page:
        page.set_viewport_size({"width": 1366, "height": 768})
        page.set_default_timeout(180_000)
        page.goto(f"http://{address}/" + "?source=upload&gamma=0.9" * bool(data))
        if data:
            file = {"name": "log.csv", "mimeType": "text/csv", "buffer": data}
            page.locator("input[type=file]").set_input_files(file)
        settle(page)
        yield page


def values_on(page):
    folded = page.get_by_text("Summary line, to copy").all()
    for expander in folded:
        expander.click()
    line = page.get_by_test_id("stMain").get_by_test_id("stCode").inner_text()
    for expander in folded:
        expander.click()
    settle(page)
    return {state: float(value) for state, value in re.findall(r"V\[(.*?)\]=([^,]+)", line)}


def track_of(page):
    """A function from a share of the slider's track to that point on the screen."""
    track = page.locator("[data-testid=stSlider] [role=group] > :first-child, #range").first
    track.evaluate("track => track.scrollIntoView({ block: 'center' })")
    box = track.bounding_box()
    return lambda share: (box["x"] + box["width"] * share, box["y"] + box["height"] / 2)


def move_gamma(page, share):
    point = track_of(page)
    page.evaluate(WATCH, LINE)
    page.mouse.click(*point(share))
    seconds = page.wait_for_function("window.took", polling=250).json_value() / 1000
    settle(page)
    return seconds


def in_turns(pages, moves):
    """Each page's median time. They take turns, so that the machine's drift affects all alike."""
    shares = [0.1 + 0.1 * (i % 7) for i in range(moves - 1)] + [0.8]  # never twice in a row
    rounds = [[move_gamma(page, share) for page in pages] for share in shares]
    return map(median, zip(*rounds, strict=True))


def main():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        sample = as_csv(mcfv.parse(next(iter(SAMPLES.values())).text))
        with opened(browser, MCFV, None) as default:
            with opened(browser, PLAIN, sample) as plain:
                assert same(values_on(default), values_on(plain))
                report("default sample: the plain app", *in_turns([default, plain], 31), 2)
            for shape, size in SHAPES.items():
                data = as_csv(make_episodes(*size))
                with opened(browser, MCFV, data) as ours:
                    values = values_on(ours)
                    large, small = in_turns([ours, default], 15)
                    report(f"{shape}: this app on its default sample", large, small, 0.5)
                with opened(browser, PLAIN, data) as plain:
                    assert same(values, values_on(plain))
                    moves = 3 if shape == "long" else 1  # the others take half a minute each
                    report(f"{shape}: the plain app", large, *in_turns([plain], moves), 15)
