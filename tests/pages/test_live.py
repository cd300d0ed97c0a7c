import gc
import weakref

import pytest

from mcfv.ui.pages import explore
from mcfv.ui.panels import sidebar, values
from mcfv.ui.plumbing import cache
from mcfv.ui.state import data

TEXT = "A, 1, B, 2, A, 4\nB, 8"
HALF, WHOLE = "V[A]=3.0, V[B]=6.0", "V[A]=7.0, V[B]=7.0"


@pytest.fixture
def whole_runs(monkeypatch):
    """A list that grows each time that the whole page is drawn."""
    runs, show = [], sidebar.show
    monkeypatch.setattr(sidebar, "show", lambda *a, **k: runs.append(show(*a, **k)))
    return runs


def test_a_drag_redraws_only_what_depends_on_gamma_and_writes_the_link_at_its_end(app, whole_runs):
    page = app(gamma="0", source="paste").paste(TEXT)
    whole_runs.clear()
    assert page.slide(0.5, held=True).summary == HALF
    assert page.strip["steps"][1]["return"] == "G₁ = 4"
    assert float(page.link["gamma"][0]) == 0
    assert page.slide(1).summary == WHOLE
    assert (float(page.link["gamma"][0]), page.slider) == (1, 1)
    assert whole_runs == []


def test_a_text_that_is_sent_along_with_a_move_is_read(app):
    page = app().paste("Z, 1")
    page.widget("Your episodes").set_value(TEXT)
    assert page.slide(0.5, held=True).summary == HALF


def test_the_line_about_a_stated_gamma_comes_and_goes_with_the_slider(app):
    page = app().paste("gamma = 0.5\n" + TEXT)
    assert "the text says" in page.slide(1).text
    assert "the text says" not in page.slide(0.5).text


def test_the_fragment_holds_no_episodes_and_reloads_them_when_they_have_gone(app, monkeypatch):
    lent, lend = [], data.Loan
    monkeypatch.setattr(data, "Loan", lambda d: lent.append(weakref.ref(d.episodes)) or lend(d))
    page = app().paste(TEXT + "\n" * 3).set("Walk through", True).set("Show the code", True)
    for entry in list(cache._entries.values()):
        entry.value = None
    gc.collect()
    assert lent[-1]() is None
    assert page.slide(0.5).set("Walk through", False).summary == HALF


def test_a_box_that_the_page_keeps_changing_leaves_few_keys_behind(app):
    page = app(walk="0")
    for _ in range(30):
        page.click("Finish episode")
    assert sum(key.startswith("episode-") for key in page.at.session_state) == 21


def test_visitors_who_look_at_the_same_chart_share_it(app, monkeypatch):
    made, convergence = [], explore.convergence
    monkeypatch.setattr(
        explore, "convergence", lambda *a, **k: made.append(1) or convergence(*a, **k)
    )
    pages = [app(world="loop", seed="4321"), app(world="loop", seed="4321")]
    assert len(made) == 1
    pages[1].slide(0.5).set("Every visit", True).set("Log axis", True).set("Episode, of", 2)
    assert len(made) == 5


def test_visitors_share_the_values_only_while_they_would_be_the_same(app, monkeypatch):
    made, columns = [], values.columns
    monkeypatch.setattr(values, "columns", lambda *a: made.append(1) or columns(*a))
    first, second = (app(episodes=TEXT + "\nC, 3", gamma="0.5") for _ in range(2))
    assert len(made) == 1
    assert second.slide(1).table["V(s)"]["A"] == 7
    assert second.slide(0.5).set("Every visit", True).table["V(s)"]["A"] == 3.5
    assert second.set("Every visit", False).set("Walk through", True).table.empty
    assert first.run().table["V(s)"]["A"] == 3
