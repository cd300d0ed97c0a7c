import re
import time

import pytest
from playwright.sync_api import expect

from tests.browser.actions import LINES, box, click, enter, summary

LINK = "/?episodes=A,0,B,100&gamma=0.9"  # V(A) = 100 γ


@pytest.fixture
def slider(page):
    page.goto(LINK)
    expect(summary(page)).to_contain_text("V[A]=90.0")
    return page.get_by_role("slider", name="Discount γ")


def move_to(page, slider, share):
    track = slider.bounding_box()
    page.mouse.move(track["x"] + track["width"] * share, track["y"] + track["height"] / 2, steps=20)


def test_the_page_follows_a_drag_and_the_address_is_written_once_at_its_end(page, slider):
    entries, line = page.evaluate("history.length"), page.locator(LINES).first
    before = line.get_attribute("d")
    move_to(page, slider, 0.9)
    page.mouse.down()
    move_to(page, slider, 0.5)
    expect(summary(page)).to_contain_text("V[A]=50.0")
    expect(page.locator(".step").first).to_contain_text("G₀ = 50")
    move_to(page, slider, 1.5)
    expect(summary(page)).to_contain_text("V[A]=100.0")
    expect(line).not_to_have_attribute("d", before)
    assert "gamma=0.9" in page.url
    move_to(page, slider, 0.5)
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"gamma=0\.5"))
    expect(box(page, "Exact γ")).to_have_value("0.5")
    assert page.evaluate("history.length") == entries + 1
    page.go_back()
    expect(slider).to_have_value("0.9")


def test_one_move_is_on_its_way_at_a_time_and_the_last_is_the_one_released(page):
    waiting, sockets = [], []

    def hold_back(socket):
        sockets.append(server := socket.connect_to_server())
        socket.on_message(lambda m: waiting.append(m) if waiting else server.send(m))

    page.route_web_socket("**/stream", hold_back)
    page.goto(LINK)
    expect(summary(page)).to_contain_text("V[A]=90.0")
    slider = page.get_by_role("slider")
    move_to(page, slider, 0.9)
    waiting.append(None)
    start = time.monotonic()
    page.mouse.down()
    move_to(page, slider, 0.1)
    move_to(page, slider, 0.5)
    page.mouse.up()
    page.wait_for_timeout(200)
    sent = waiting[1:]
    assert len(sent) <= 1 + (time.monotonic() - start) / 3  # one that is unanswered is sent again
    waiting.clear()
    for message in sent:
        sockets[0].send(message)
    expect(summary(page)).to_contain_text("V[A]=50.0")
    expect(page).to_have_url(re.compile(r"gamma=0\.5"))


def test_arrow_keys_move_it_and_a_clicker_does_not(page, slider):
    for key in "ArrowLeft", "PageDown", "ArrowLeft", "PageUp", "PageUp":
        slider.press(key)
    expect(summary(page)).to_contain_text("V[A]=88.0")
    expect(slider).to_be_focused()
    enter(page, "Exact γ", "0.999")
    expect(slider).to_have_attribute("aria-valuetext", "0.999")


def test_the_box_refuses_what_is_not_from_0_to_1_and_then_shows_gamma_again(page, slider):
    for text in "1.5", "-1", "":
        enter(page, "Exact γ", text)
        expect(slider).to_have_attribute("aria-valuetext", "0.9")
        box(page, "Exact γ").blur()
        expect(box(page, "Exact γ")).to_have_value("0.9")


def test_the_box_takes_a_decimal_comma_and_arrow_keys(page, slider):
    box(page, "Exact γ").clear()
    page.keyboard.type("0,1\n")
    expect(summary(page)).to_contain_text("V[A]=10.0")
    page.keyboard.press("ArrowUp")
    expect(summary(page)).to_contain_text("V[A]=11.0")


def test_a_gamma_that_is_typed_just_before_a_change_of_page_is_kept(page, slider):
    box(page, "Exact γ").fill("0.3")
    page.get_by_role("link", name="Compare").click()
    expect(page).to_have_url(re.compile(r"/compare.*gamma=0\.3"))
    expect(page.get_by_text("What does γ do?")).to_be_visible()
    expect(box(page, "Exact γ")).to_have_value("0.3")
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_on_a_slide_a_clicker_that_sends_arrows_does_not_move_it_either(page):
    page.goto(LINK + "&present=1&subject=chart")
    slider = page.get_by_role("slider")
    slider.click()  # near the middle, though the page may still be taking its size
    clicked = slider.input_value()
    expect(page).to_have_url(re.compile(re.escape(f"gamma={clicked}&")))
    page.keyboard.press("ArrowRight")
    expect(slider).to_have_value(clicked)
    enter(page, "Exact γ", "0.25")
    page.keyboard.press("ArrowDown")
    expect(slider).to_have_value("0.25")


def test_it_works_after_the_server_restarts(page, slider, restart):
    slider.click()
    expect(page).to_have_url(re.compile(r"gamma=0\.5"))
    restart()
    expect(page.locator(".stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
    slider.press("Home")
    slider.press("ArrowRight")
    expect(summary(page)).to_contain_text("V[A]=1.0")


def test_a_finger_drags_it(browser, server):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone) as context:
        page = context.new_page()
        page.goto(server + LINK)
        expect(summary(page)).to_contain_text("V[A]=90.0")
        track, screen = page.get_by_role("slider").bounding_box(), context.new_cdp_session(page)
        for kind, share in ("touchStart", 0.87), ("touchMove", 0.7), ("touchMove", 0.5):
            at = {"x": track["x"] + track["width"] * share, "y": track["y"] + track["height"] / 2}
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [at]})
        expect(summary(page)).to_contain_text("V[A]=50.0")
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(page).to_have_url(re.compile(r"gamma=0\.5"))


def test_text_that_is_still_being_typed_counts_when_the_slider_is_pressed(page, slider):
    page.get_by_role("textbox", name="Your episodes").fill("C,0,D,10")
    slider.click()
    expect(summary(page)).to_contain_text("V[C]=5.0")


def test_a_download_has_the_gamma_of_the_slider(page, slider):
    click(page, "Export")
    expect(page.get_by_text("Values by state")).to_be_visible()
    slider.click()
    expect(summary(page)).to_contain_text("V[A]=50.0")
    expect(page.get_by_text("Values by state")).to_be_hidden()
    click(page, "Export")
    with page.expect_download() as download:
        click(page, "Values by state (CSV)")
    assert "gamma-0.5" in download.value.suggested_filename


def test_on_other_pages_it_waits_to_be_let_go(page):
    page.goto("/compare" + LINK[1:])
    slider = page.get_by_role("slider", name="Discount γ")
    move_to(page, slider, 0.9)
    page.mouse.down()
    move_to(page, slider, 0.5)
    page.mouse.up()
    expect(box(page, "Exact γ")).to_have_value("0.5")
    expect(page).to_have_url(re.compile(r"gamma=0\.5"))
