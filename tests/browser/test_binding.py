"""Controls keep their values across pages, and when the tab hears late or misses a run."""

import re

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.browser.actions import LINES, box, click, summary

EVERYTHING = list(ForwardMsg.DESCRIPTOR.fields_by_name)


class Wire:
    """The tab's connection. It withholds some kinds of message, to hold a brief state still."""

    def __init__(self, page):
        self.page, self.withholds, self.withheld, self.finished_runs = page, (), [], 0
        page.route_web_socket(re.compile("_stcore/stream"), self._connect)

    def _connect(self, tab):
        self.tab = tab

        def pass_on(message):
            kind = ForwardMsg.FromString(message).WhichOneof("type")
            self.finished_runs += kind == "script_finished"
            if kind in self.withholds:
                self.withheld.append((kind, message))
            else:
                tab.send(message)

        tab.connect_to_server().on_message(pass_on)

    def open(self, link, then_withhold):
        """Open a page of two lines, and start to withhold once it is whole."""
        self.page.goto(link)
        expect(self.page.locator(LINES)).to_have_count(2)
        self.wait_for_run(1)
        self.withholds = then_withhold

    def release(self):
        """Deliver what was withheld, and let the tab draw each run."""
        for kind, message in self.withheld:
            self.tab.send(message)
            if kind == "script_finished":
                self.page.wait_for_timeout(300)
        self.withholds = ()

    def wait_for_run(self, number):
        for _ in range(400):
            if self.finished_runs >= number:
                return
            self.page.wait_for_timeout(50)
        pytest.fail(f"run {number} did not finish")


@pytest.fixture
def wire(page):
    return Wire(page)


def test_a_lagging_tab_does_not_send_the_walk_back_an_episode(page, wire):
    wire.withholds = ["script_finished"]
    page.goto("/?sample=two-episodes&gamma=1.0&walk=10")
    expect(page.locator(".step")).to_have_count(5)
    for move in range(3):
        wire.wait_for_run(move + 1)
        page.keyboard.press("ArrowRight")
        expect(page).to_have_url(re.compile(f"episode=2&walk={move}"))


def test_key_presses_wait_for_a_slow_server_one_at_a_time(page, wire):
    page.goto("/?sample=two-episodes&gamma=1.0&walk=0")
    expect(page.locator(".step")).to_have_count(5)
    wire.wait_for_run(1)
    wire.withholds = EVERYTHING
    for key in ["ArrowLeft"] * 5 + ["ArrowRight"] * 2:  # the first five move nothing
        page.keyboard.press(key)
    wire.wait_for_run(2)
    page.wait_for_timeout(1500)
    assert wire.finished_runs == 2
    wire.release()
    expect(page).to_have_url(re.compile("walk=2"))


def test_a_lagging_tab_does_not_bring_back_an_old_gamma(page, wire):
    wire.withholds = ["script_finished"]
    page.goto("/?sample=five-episodes&gamma=0.5")
    expect(page.locator(LINES)).to_have_count(2)
    click(page, "The two-episode classic")
    expect(summary(page)).to_have_text("V[A]=1.0, V[B]=-2.5")
    wire.wait_for_run(2)
    click(page, "Every visit")
    expect(page).to_have_url(re.compile("two-episodes&every=1"))


def test_a_run_that_the_tab_never_sees_resets_nothing(page, wire):
    wire.open("/compare?sample=two-episodes&gamma=1.0&log=1", then_withhold=["delta"])
    click(page, "Explore")
    wire.wait_for_run(2)
    expect(page.locator(".st-key-top-bar")).to_have_count(0)
    expect(page.locator(".stApp")).to_have_attribute("data-test-script-state", "notRunning")
    page.wait_for_timeout(1000)  # for the key to be listened to again
    wire.withholds = ()
    page.keyboard.press("r")  # Streamlit's key for a rerun: the links went with the old page
    expect(page.get_by_role("switch", name="Log axis")).to_be_checked()


def test_a_control_that_goes_and_comes_back_unseen_keeps_its_value(page, wire):
    wire.open("/?sample=two-episodes&gamma=1.0&every=1", then_withhold=EVERYTHING)
    click(page, "Paste")
    wire.wait_for_run(2)
    click(page, "Sample")
    wire.wait_for_run(3)
    wire.release()
    expect(page.get_by_role("switch", name="Every visit")).to_be_checked()


def test_the_address_follows_a_quick_change_and_change_back(page, wire):
    wire.open("/?sample=two-episodes&gamma=1.0", then_withhold=EVERYTHING)
    for run in 2, 3:
        click(page, "Every visit")
        wire.wait_for_run(run)
    wire.release()
    expect(page).to_have_url(re.compile("gamma=1.0$"))


def test_controls_that_pages_share_keep_their_values(page):
    page.goto("/?episodes=A,1,B,2,A,4&gamma=0.5&every=1&show=B&reward_on=leaving")
    click(page, "Check or change")
    expect(page.get_by_role("combobox", name="Rewards")).to_be_visible()
    click(page, "Compare")
    expect(page.get_by_text("What does γ do?")).to_be_visible()
    expect(page.get_by_role("switch", name="Every visit")).to_be_checked()
    expect(page.get_by_role("combobox", name="Rewards")).to_have_value("On leaving the state")
    box(page, "Exact γ").fill("0.25")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("gamma=0.25&reward_on=leaving&every=1&show=B"))
