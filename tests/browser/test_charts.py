import pytest
from playwright.sync_api import expect

from tests.browser.actions import LINES, enter

SQUARES = ".squares_marks path"
READOUT = ".live_readout_marks text"


@pytest.mark.parametrize(
    ("link", "target", "words"),
    [
        ("/?sample=five-episodes", ".live_strips_marks path", "A: 8.0264"),
        ("/?world=gridworld&map=1", SQUARES, "V(3, 2) = −"),
    ],
)
def test_a_tap_gives_the_values_until_a_tap_elsewhere(browser, server, link, target, words):
    with browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True) as phone:
        page = phone.new_page()
        page.goto(server + link)
        page.locator(target).last.tap()
        expect(page.locator(READOUT)).to_contain_text(words)
        page.touchscreen.tap(3, 400)
        expect(page.locator(READOUT)).to_have_count(0)


def test_show_data_shows_the_values(page):
    page.goto("/?sample=five-episodes")
    expect(page.locator(LINES)).to_have_count(2)
    page.get_by_test_id("stVegaLiteChart").hover()
    page.get_by_role("button", name="Show data").click()
    headings = page.locator("table", has_text="Episode").locator("th")
    expect(headings).to_have_text(["Episode", "A", "B"])


def test_the_colour_bar_follows_each_change(page):
    page.goto("/?world=gridworld&map=1&gamma=1")
    expect(page.locator(SQUARES)).to_have_count(14)
    for gamma, label in ("0.5", "−1.9"), ("0", "−1.000"), ("0.9", "−7"):
        enter(page, "γ", gamma)
        expect(page.locator(".bar_labels_marks")).to_contain_text(label)
        expect(page.locator(".bar_colours_marks path")).to_have_count(40)
