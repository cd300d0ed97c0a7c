import json
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import mcfv
from tests.browser.actions import LINES, box, choose_file, click, enter, summary

TEXT = "A, 1, B, 2, A, 4\nB, 8"


def test_the_first_screen_shows_the_whole_story(page):
    page.goto("/")
    expect(page.locator(LINES)).to_have_count(4)
    for part in ".st-key-gamma", ".strip", ".stVegaLiteChart", ".mcfv-numbers":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_a_phone_has_a_title_the_pages_and_ways_to_learn_and_to_paste(page):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto("/")
    expect(page.get_by_role("heading", name="Monte Carlo prediction", level=1)).to_be_in_viewport()
    expect(page.get_by_role("link", name="Practice")).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="New to this?").click()
    expect(page).to_have_url(re.compile("/learn"))
    page.get_by_role("link", name="Explore", exact=True).click()
    click(page, "Use my own episodes")
    expect(page.get_by_role("textbox", name="Your episodes")).to_be_in_viewport(ratio=1)


def test_paste_move_gamma_choose_a_step_and_refresh(page):
    page.goto("/?source=paste&gamma=1")
    page.get_by_role("textbox", name="Your episodes").fill(TEXT)
    click(page, "Use these")
    expect(summary(page)).to_have_text("V[A]=7.0, V[B]=7.0")
    expect(page.locator(LINES)).to_have_count(2)
    page.get_by_role("slider").press("Home")
    expect(summary(page)).to_have_text("V[A]=1.0, V[B]=5.0")
    enter(page, "Exact γ", "0.999")
    page.locator(".step").nth(1).click()
    expect(page.get_by_text("G₁ = R₁ + γ·G₂ = 2 + 0.999 × 4 = 5.996")).to_be_visible()
    expect(page).to_have_url(re.compile("step=1"))
    page.reload()
    expect(page.get_by_text("G₁ = R₁ + γ·G₂ = 2 + 0.999 × 4 = 5.996")).to_be_visible()
    expect(page.get_by_role("textbox", name="Your episodes")).to_have_value(TEXT)


def test_an_upload_survives_other_sources_and_pages_and_exports(page, tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("Episode;State;Reward\n1;A;1,5\n1;B;-2\n2;A;3\n")
    page.goto("/?source=upload&gamma=1")
    choose_file(page, path)
    expect(summary(page)).to_have_text("V[A]=1.25, V[B]=-2.0")
    click(page, "Paste")
    click(page, "Learn")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    click(page, "Compare")
    expect(page).to_have_url(re.compile(r"compare\?source=paste"))
    click(page, "Upload")
    expect(page.get_by_text("V(A) goes from 2.25 to 1.25")).to_be_visible()
    click(page, "Explore")
    click(page, "Export")
    files = {}
    for name in "Values", "Returns", "History", "Episodes":
        with page.expect_download() as download:
            page.get_by_role("button", name=re.compile(rf"{name} .*\((CSV|JSON)\)")).click()
        files[name] = download.value.path()
    assert list(mcfv.read(files["Episodes"])) == [[("A", 1.5), ("B", -2)], [("A", 3)]]
    last_rows = [files[name].read_text().splitlines()[-1] for name in list(files)[:3]]
    assert last_rows == ['"B",-2,1,,,,false', '2,0,"A",3,3,true', '2,"A",1.25,2']


def test_the_chart_has_tooltips_and_a_click_opens_that_episode(page):
    page.goto("/?sample=five-episodes")
    expect(page.locator(LINES)).to_have_count(2)
    for _ in range(2):  # the same place works again after moving away
        page.locator(".mark-rect path").last.hover()
        expect(page.locator("#vg-tooltip-element")).to_contain_text("A: 8.0264 (N = 4)")
        page.locator(".mark-rect path").last.click()
        expect(box(page, "Episode, of 5")).to_have_value("5")
        box(page, "Episode, of 5").hover()
        enter(page, "Episode, of 5", "2")
        expect(page.locator(".step")).to_have_count(5)


def test_a_long_episode_can_be_paged_through(page):
    text = "episode,state,reward\n" + "1,A,1\n" * 100_000
    page.goto("/?source=upload&gamma=1")
    file = {"name": "long.csv", "mimeType": "text/csv", "buffer": text.encode()}
    choose_file(page, file)
    click(page, "Later")
    expect(page.get_by_text("Steps 50–99 of 100,000")).to_be_visible()
    enter(page, "Go to step", "99998")
    expect(page.locator(".step[aria-pressed=true]")).to_contain_text("G₉₉₉₉₈ = 2")
    expect(page.locator(".step[aria-pressed=true]")).to_be_in_viewport(ratio=1)


def test_the_walk_through_takes_keys_without_moving_gamma_or_the_page(page):
    page.goto("/?" + urlencode({"episodes": TEXT, "gamma": 0.5, "walk": 0}))
    expect(page.locator(".step").last).to_contain_text("G₂ = ?")
    chart = page.get_by_test_id("stVegaLiteChart")
    axes = chart.locator("text", has_text=re.compile(r"^[\d.]+$"))
    expect(axes.filter(has_text="6.0")).to_have_count(1)
    before = chart.bounding_box(), axes.all_text_contents()
    chart.locator("svg").evaluate("svg => svg.dataset.same = 'yes'")
    page.get_by_role("slider").focus()
    moves = ("PageDown", 1), ("ArrowRight", 2), ("PageUp", 1), ("ArrowLeft", 0), ("ArrowDown", 6)
    for key, move in moves:
        page.keyboard.press(key)
        expect(page).to_have_url(re.compile(f"gamma=0.5&walk={move}"))
    expect(summary(page)).to_have_text("V[A]=3.0, V[B]=4.0")
    expect(page.locator(LINES)).to_have_count(2)
    assert (chart.bounding_box(), axes.all_text_contents()) == before
    expect(chart.locator("svg[data-same]")).to_have_count(1)  # it was not drawn anew


def test_quick_presses_all_count_even_after_clicking_another_control(page):
    page.goto("/?walk=0")
    click(page, "The two-episode classic")
    expect(page.locator(".state").first).to_have_text("A")
    for _ in range(14):
        page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile(r"two-episodes&episode=2&walk=3"))


def test_play_adds_episodes_until_paused(page):
    page.goto("/?world=random-walk&n=1000&walk=0")
    click(page, "Play")
    expect(page.get_by_text(re.compile("so far, after episode [3-9]"))).to_be_visible()
    click(page, "Pause")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    paused = box(page, "Episode, of").input_value()
    page.wait_for_timeout(1500)
    assert box(page, "Episode, of").input_value() == paused


def test_the_browsers_back_and_forward_restore_the_view(page):
    page.goto("/?sample=two-episodes&gamma=1.0")
    click(page, "Every visit")
    expect(summary(page)).to_have_text("V[A]=0.5, V[B]=-2.75")
    expect(page).to_have_url(re.compile("every=1"))
    page.go_back()
    expect(summary(page)).to_have_text("V[A]=1.0, V[B]=-2.5")
    page.go_forward()
    expect(summary(page)).to_have_text("V[A]=0.5, V[B]=-2.75")


def test_a_damaged_link_shows_a_message_and_no_chart(page):
    page.goto("/?source=paste&check=00000000&episodes=A%2C1")
    expect(page.get_by_text("cut short")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(0)


MARKUP = ["![x](/fetched.png)", "<img src=/fetched.png>", "$x^2$ **b**", "a->b :red[c]", "a.b"]


@pytest.mark.parametrize("state", MARKUP)
def test_a_state_that_looks_like_markup_stays_text(page, state):
    fetched = []
    page.on("request", lambda r: r.resource_type == "image" and fetched.append(r.url))
    link = urlencode({"episodes": json.dumps([[[state, 1], ["B", 2], [state, 3]]]), "focus": state})
    page.goto(f"/?{link}")
    expect(page.locator(".state").first).to_have_text(state)
    expect(summary(page)).to_contain_text(f"V[{state}]")
    page.locator(".mark-rect path").hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text(state)
    page.get_by_role("combobox", name="Focus on one state").click()
    expect(page.get_by_role("option", name=state, exact=True)).to_be_visible()
    page.keyboard.press("Escape")
    click(page, "Check or change")
    expect(page.get_by_role("cell", name=state, exact=True).first).to_be_visible()
    page.goto(f"/compare?view=methods&{link}")
    expect(page.locator(".mcfv-text.strong")).to_contain_text(state)
    page.goto(f"/practice?{link}")
    for name, text in (
        (state, f"in state {state}"),
        (state + "?", f"are {min(state, 'B', key=str.lower)}"),
    ):
        page.get_by_role("textbox", name="Your answer").fill(json.dumps({name: 3}))
        page.get_by_role("button", name="Check my answer").click()
        expect(page.get_by_text(text).first).to_be_visible()
    click(page, "Show the worked solution")
    expect(
        page.locator(".st-key-worked").get_by_role("cell", name=state, exact=True)
    ).to_have_count(3)
    page.goto("/?" + urlencode({"episodes": f'episode,state,reward\n1,A,"{state}"'}))
    expect(page.get_by_test_id("stMain").locator(".mcfv-text").first).to_contain_text(state)
    assert [url for url in fetched if "fetched" in url] == []


@pytest.mark.parametrize(
    ("link", "marks"),
    [
        ("/?world=student&focus=C1", LINES),
        ("/?world=blackjack&n=50000&map=1", ".mark-rect.role-mark path"),
        ("/compare", LINES),
        ("/compare?world=random-walk&view=methods&rms=1", LINES),
        ("/compare?world=loop&view=bias", ".mark-area path"),
        ("/practice?level=3&problem=1", ".episodes"),
    ],
)
def test_each_view_draws_and_fits_a_phone(page, link, marks):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(link)
    expect(page.locator(marks).first).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
