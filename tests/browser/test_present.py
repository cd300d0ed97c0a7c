import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from mcfv.ui import HOME
from tests.browser.actions import LINES, click

PROJECTORS = {20: (1280, 720), 21: (1366, 768), 30: (1920, 1080)}  # by the size of their type
TEACHING = (HOME / "docs/teaching.md").read_text("utf-8")
LESSON = dict(re.findall(r"\[([^]]+)\]\((http://localhost\S+)\)", TEACHING))
CHART = "[data-testid=stVegaLiteChart]"
# For each step: what it is about, the buttons to press, and the words that bear it out.
CLAIMS = {
    "The computation": (".strip", ["Finish episode"] * 2, r"A\s*1\.0+\s*2\s*B\s*−2\.50"),
    "Discounting": (CHART, [], "Study"),
    "Convergence": (CHART, ["Play"], r"after episode [2-9] of 1,000"),
    "How sure?": (CHART, ["+1,000"], r"The band is the 95% interval[\s\S]*all 1,100 episodes"),
    "Monte Carlo or TD?": (CHART, [], r"would settle at 0\.75"),
    "Example 6.2": (CHART, [], r"TD\(0\)"),
    "Bias": (CHART, [], "ahead from 5 episodes"),
    "At scale": (CHART, [], "usable ace"),
    "Their turn": (".episodes", [], "Your answer"),
}


def fits(page):
    page.wait_for_function(
        """() => {
          const main = document.querySelector(".stMain");
          return main.scrollHeight <= main.clientHeight && main.scrollWidth <= main.clientWidth;
        }""",
        timeout=10_000,
    )


def settle(page):
    expect(page.locator(".stApp")).to_have_attribute("data-test-script-state", "notRunning")


@pytest.mark.parametrize("step", LESSON)
def test_each_link_of_the_lesson_fits_a_projector_and_shows_its_claim(page, step):
    subject, buttons, claim = CLAIMS[step]
    link = urlsplit(LESSON[step])
    page.goto(f"{link.path}?{link.query}")
    expect(page.locator(subject).first).to_be_visible()
    expect(page.locator("html")).to_have_css("font-size", "21px")
    for button in buttons:
        settle(page)
        before = page.url
        page.get_by_role("button", name=button, exact=True).filter(visible=True).last.click()
        expect(page).not_to_have_url(before)
    expect(page.get_by_test_id("stMain")).to_contain_text(re.compile(claim))
    for size, (width, height) in PROJECTORS.items():
        page.set_viewport_size({"width": width, "height": height})
        expect(page.locator("html")).to_have_css("font-size", f"{size}px")
        settle(page)
        fits(page)
        expect(page.locator(subject).first).to_be_in_viewport(ratio=1)
        if subject == CHART:
            assert page.locator(CHART).first.bounding_box()["height"] > 0.45 * height


def test_present_is_for_one_visitor_and_shuts_even_a_sidebar_that_was_opened(page):
    page.goto("/?present=1")
    page.get_by_test_id("stExpandSidebarButton").click()
    click(page, "Present")
    expect(page.locator("html")).to_have_css("font-size", "16px")
    click(page, "Present")
    expect(page.locator("html")).to_have_css("font-size", "21px")
    expect(page.get_by_test_id("stExpandSidebarButton")).to_be_visible()
    with page.context.new_page() as other:
        other.goto("/")
        expect(other.locator(LINES)).to_have_count(4)
        expect(other.locator("html")).to_have_css("font-size", "16px")


def test_a_chosen_theme_holds_for_a_link_to_any_page(page):
    def choose(theme):
        expect(page.locator(LINES).first).to_be_attached()
        page.get_by_test_id("stMainMenu").click()
        page.get_by_role("menuitemradio", name=theme).click()

    page.goto("/")
    choose("Dark")
    page.goto("/compare")
    expect(page.locator(".stApp")).to_have_css("color-scheme", "dark")
    choose("Light")
    page.goto("/")
    expect(page.locator(".stApp")).to_have_css("color-scheme", "light")
