from playwright.sync_api import expect

from tests.browser.actions import click

COIN = "start, Heads, 1\nHeads, Heads, 1/2, 1\nHeads, end, 1/2, 3"


def test_a_typed_world_is_drawn_and_outlasts_a_reload(page):
    page.goto("/compare?world=loop&view=bias&repeats=50")
    click(page, "New world")
    page.get_by_role("textbox", name="Its moves").fill(COIN)
    click(page, "Use this world")
    expect(page.get_by_test_id("stGraphVizChart")).to_contain_text("Heads")
    page.wait_for_url(lambda url: "Heads" in url)
    page.reload()
    expect(page.get_by_text("The true V(Heads) is 4.")).to_be_visible()
