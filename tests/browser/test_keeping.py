"""A visitor's work outlasts a reload, Back, a lost connection and a restart of the server."""

import re
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.browser.actions import choose_file, click, summary

LONG = "A, 1, B, 2, A, 4, B, 8, A, 0, B, 0\n" * 150
LONG_VALUES = "V[A]=15.0, V[B]=14.0"


def episodes(page):
    return page.get_by_role("textbox", name="Your episodes")


def answer(page):
    return page.get_by_role("textbox", name="Your answer")


def paste(page, text):
    episodes(page).fill(text)
    click(page, "Use these")


def upload(page, text):
    file = {"name": "log.csv", "mimeType": "text/csv", "buffer": text.encode()}
    choose_file(page, file)


def settle(page):
    app = page.locator(".stApp:not([aria-busy])[data-test-connection-state=CONNECTED]")
    expect(app).to_have_attribute("data-test-script-state", "notRunning")


def test_each_page_carries_on_after_a_restart(page, restart):
    uploaded, practising, walking = (page.context.new_page() for _ in range(3))
    uploaded.goto("/?source=upload")
    upload(uploaded, "C, 3")
    expect(summary(uploaded)).to_have_text("V[C]=3.0")
    practising.goto("/practice?source=paste&gamma=1")
    paste(practising, LONG)
    answer(practising).fill("A = 15, B = 14")
    walking.goto("/?sample=two-episodes&walk=2")
    expect(walking.locator(".step")).to_have_count(5)
    page.goto("/?" + urlencode({"episodes": "A, 1, A, 2", "gamma": 1}))
    expect(summary(page)).to_have_text("V[A]=3.0")
    episodes(page).fill("B, 4, B, 6")

    restart()

    click(page, "Every visit")
    expect(summary(page)).to_have_text("V[B]=8.0")
    practising.get_by_role("button", name="Check my answer").click()
    expect(practising.get_by_text("✓ right")).to_have_count(2)
    expect(episodes(practising)).to_have_value(LONG)
    walking.keyboard.press("ArrowRight")
    expect(walking).to_have_url(re.compile("walk=3"))
    expect(uploaded.get_by_text("The server no longer has your files")).to_be_visible()
    upload(uploaded, "D, 4")
    expect(summary(uploaded)).to_have_text("V[D]=4.0")


def test_an_upload_outlasts_a_short_break(page):
    sockets = []
    page.route_web_socket(re.compile("stream"), lambda tab: sockets.append(tab.connect_to_server()))
    page.goto("/?source=upload&gamma=1")
    upload(page, "C, 3, C, 1")
    expect(summary(page)).to_have_text("V[C]=4.0")
    sockets[0].close()
    expect(page.locator(".stApp[data-test-connection-state=CONNECTED]")).to_have_count(0)
    click(page, "Every visit")
    expect(summary(page)).to_have_text("V[C]=2.5")


def test_a_long_text_outlasts_a_reload_and_back(page):
    page.goto("/?source=paste&gamma=1")
    paste(page, "C, 3")
    expect(page).to_have_url(re.compile("episodes="))
    paste(page, LONG)
    expect(summary(page)).to_have_text(LONG_VALUES)
    page.reload()
    expect(summary(page)).to_have_text(LONG_VALUES)
    page.go_back()
    expect(summary(page)).to_have_text("V[C]=3.0")
    for values in LONG_VALUES, "V[C]=3.0":
        click(page, "Bring back my earlier text")
        expect(summary(page)).to_have_text(values)


def test_a_text_that_was_typed_but_not_sent_beats_the_address_after_a_reload(page):
    page.goto("/?episodes=C,3&gamma=1")
    expect(summary(page)).to_have_text("V[C]=3.0")
    settle(page)
    episodes(page).fill("C, 3, D, 4")
    page.reload()
    expect(episodes(page)).to_have_value("C, 3, D, 4")


def test_on_a_phone_using_a_text_shuts_the_sidebar_that_hides_its_values(page):
    page.set_viewport_size({"width": 390, "height": 760})
    page.goto("/")
    click(page, "Use my own episodes")
    paste(page, "C, 3")
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    expect(summary(page)).to_have_text("V[C]=3.0")


def test_a_text_out_of_view_and_an_answer_stay_with_their_tab(page):
    page.goto("/practice?source=paste")
    paste(page, "Secret, 3")
    expect(page).to_have_url(re.compile("Secret"))
    click(page, "New problem")
    expect(page).to_have_url(re.compile(r"practice\?problem=\d+&level=1$"))
    expect(page.get_by_text("find the return from each step")).to_be_visible()
    settle(page)
    answer(page).fill("1, 2, 3")
    page.reload()
    expect(answer(page)).to_have_value("1, 2, 3")
    expect(page.locator(".st-key-verdict")).to_have_count(0)  # it may be half typed
    click(page, "Check my answer")
    expect(page.locator(".st-key-verdict")).to_be_visible()
    click(page, "Paste")
    expect(episodes(page)).to_have_value("Secret, 3")
    expect(answer(page)).to_have_value("")
    other = page.context.new_page()
    other.goto("/?source=paste")
    settle(other)
    expect(episodes(other)).to_have_value("")


def test_reading_choices_stay_while_they_apply(page):
    text = "episode,state,reward,bonus\n1,A,0,0\n1,Bb,1,5\n1,C,2,7"
    link = {"episodes": text, "gamma": 1, "reward_on": "arrival", "reward_column": "bonus"}
    page.goto("/?" + urlencode(link))
    expect(summary(page)).to_have_text("V[A]=12.0, V[Bb]=7.0")
    paste(page, text.replace("Bb", "B"))
    expect(summary(page)).to_have_text("V[A]=12.0, V[B]=7.0")
    expect(page.get_by_text("You chose: reward from bonus; rewards on arriving")).to_be_visible()
    page.goto("/?source=upload&state_column=x&episode=4")
    upload(page, "episode,state,reward\n1,C,3")
    expect(summary(page)).to_have_text("V[C]=3.0")
    click(page, "Reset")
    expect(page).to_have_url(re.compile(r"\?source=upload$"))


def test_back_undoes_a_whole_walk_through_or_one_change_of_page(page):
    page.goto("/?gamma=1&sample=two-episodes")
    click(page, "Walk through")
    expect(page.locator(".step").first).to_be_disabled()
    for _ in range(12):
        page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("episode=2&walk=1"))
    click(page, "Compare")
    expect(page).to_have_url(re.compile(r"compare\?sample=two-episodes&gamma=1.0$"))
    page.go_back()
    expect(page.get_by_text("before episode 2")).to_be_visible()
    page.go_back()
    expect(summary(page)).to_have_text("V[A]=1.0, V[B]=-2.5")
    page.go_back()
    expect(page).to_have_url("about:blank")


def test_a_link_to_what_the_episodes_lack_says_so(page):
    page.goto("/?sample=two-episodes&focus=Z&episode=9")
    expect(page.get_by_text("no such state. episode is 9, but it has 2 episodes")).to_be_visible()
    click(page, "Open it anyway")
    expect(summary(page)).to_have_text("V[A]=1.0, V[B]=-2.5")
