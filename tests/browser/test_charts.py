import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import LINES, click, enter

SQUARES = ".squares_marks path"
READOUT = ".live_readout_marks text"
TABLE = ".mcfv-numbers"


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


def test_long_names_leave_a_phone_its_plot_and_every_number(page):
    page.goto("/?episodes=A,1")
    expect(page.locator(TABLE)).to_contain_text("1.0000")
    text = "Warehouse_north_loading_dock_seven, -124998, Warehouse_south_loading_dock_seven, 0"
    page.get_by_role("textbox", name="Your episodes").fill(text)
    page.keyboard.press("Control+Enter")
    page.set_viewport_size({"width": 390, "height": 844})
    expect(page.locator(TABLE)).to_contain_text("−124998.0000")
    expect(page.locator(".names_marks text")).to_have_text(["Wa…_nor…", "Wa…_sou…"])
    assert page.locator(".live_strips_marks").bounding_box()["width"] > 160
    overflows = "all => all.filter(e => e.scrollWidth > e.clientWidth).length"
    assert page.locator(f"{TABLE}, {TABLE} td").evaluate_all(overflows) == 0


def test_a_width_makes_a_map_that_can_be_turned_and_exported(page):
    page.goto("/?episodes=[[(0,0),(1,0),(4,0),(5,1)]]&gamma=0.5&map=1")
    enter(page, "Squares in a row", "4")
    expect(page.locator(SQUARES)).to_have_count(4)
    click(page, "Turn the map")
    click(page, "Flip top and bottom")
    expect(page).to_have_url(re.compile("width=4&flip_rows=1"))
    page.keyboard.press("Escape")
    click(page, "Export")
    with page.expect_download() as download:
        click(page, "Map (SVG)")
    assert download.value.suggested_filename == "map_gamma-0.5_first-visit.svg"
    svg = download.value.path().read_text("utf-8")
    assert "First-visit Monte Carlo, γ = 0.5" in svg
    assert ">0.125<" in svg
    assert "Arrows" not in svg
