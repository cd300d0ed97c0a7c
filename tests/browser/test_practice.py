import pytest
from playwright.sync_api import expect

from tests.browser.actions import click


def check(page, answer):
    page.get_by_role("textbox", name="Your answer").fill(answer)
    page.get_by_role("button", name="Check my answer").click()


def test_from_the_first_problem_to_solved_and_into_explore(page):
    page.goto("/?sample=study-week")
    click(page, "Practice")
    check(page, "-3, -2, 1, 5")
    expect(page.get_by_text("The reward taken for the return")).to_be_visible()
    assert "3.125" not in page.content()
    click(page, "What should happen")
    expect(page.get_by_text("G = −3.125")).to_be_visible()
    check(page, "-3.125, -0.25, 3.5, 5")
    expect(page.get_by_text("1 problem solved")).to_be_visible()
    explore = page.get_by_role("link", name="Open in Explore").get_attribute("href")
    click(page, "New problem")
    expect(page.get_by_role("textbox", name="Your answer")).to_be_empty()
    page.reload()
    expect(page.get_by_text("1 problem solved")).to_be_visible()
    page.goto(explore)
    expect(page.get_by_text("1 episode, 4 steps, 3 states").first).to_be_visible()


def test_a_handout_of_a_level_links_to_this_app(page, server):
    page.goto("/practice")
    click(page, "Handout")
    page.get_by_role("combobox", name="On the sheet").click()
    page.get_by_role("option", name="Level 4").click()
    expect(page.get_by_role("slider", name="How many problems")).to_be_attached()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    with page.expect_download() as download:
        click(page, "Solutions")
    sheet = download.value
    assert sheet.suggested_filename == "mcfv-level-4-problems-1-4-solutions.html"
    assert f"{server}/practice?level=4&amp;problem=2" in sheet.path().read_text("utf-8")


def test_on_a_phone_the_verdict_and_all_marks_come_into_view_and_equations_keep_to_a_line(page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(
        "/practice?source=paste&gamma=0.9&episodes=" + ",".join(f"{s},-1" for s in "ABCDEFGH")
    )
    check(page, "1, 2, 3, 4, 5, 6, 7, 8")
    expect(page.get_by_text("Not right")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("H = 8")).to_be_in_viewport(ratio=1)
    click(page, "Show the worked solution")
    heading, equation = page.get_by_role("columnheader").first, page.get_by_role("cell", name="G₀")
    assert equation.bounding_box()["height"] < 1.3 * heading.bounding_box()["height"]


@pytest.mark.parametrize("size", [(1280, 720), (1366, 768), (1920, 1080)])
def test_a_problem_with_its_hint_and_verdict_fits_a_projector(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto("/practice?level=3&problem=1&present=1")
    check(page, "A = 3.3333, B = 1.5, C = 1.6667")
    expect(page.get_by_text("What should happen")).to_be_visible()
    page.get_by_role("button", name="Hint").click()
    expect(page.get_by_text("Hint 1:")).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("e => e.scrollHeight <= e.clientHeight")
