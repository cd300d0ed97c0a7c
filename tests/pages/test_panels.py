import gc
import weakref

import numpy as np
import pandas as pd
import pytest

import mcfv
from mcfv.results.walkthrough import Cursor
from mcfv.ui.panels import by_state, exports, tables, values
from mcfv.ui.state.place import Browse
from tests.pages.tables import cells, shown


def table_of(episodes, gamma=1, true=None, visits="first"):
    result = mcfv.estimate(episodes, gamma, visits)
    table = result.table()
    columns = values.columns(result, table, None if true is None else pd.Series(true))
    html = by_state.html(table.index, columns, Browse(), "Values")
    return cells(html), " ".join(values.notes(result, table))


def test_users_text_stays_text():
    name = '<img src="x"> & <b>'
    html = tables.html([name, "V"], [[name, "1"]], name, hints=[name, ""], colours={name: "red"})
    assert cells(html).rename_axis(None).to_dict() == {"V": {name: "1"}}
    assert "<img" not in html


def test_numbers_are_whole_rounded_as_by_hand_and_empty_columns_are_hidden():
    table, notes = table_of([[("a", -124998)], [("b", 2.40625)]])
    assert table.to_dict("list") == {"V(s)": ["−124998.0000", "2.4063"], "N": ["1", "1"]}
    assert "needs 10 returns" in notes


def test_errors_keep_the_values_decimals_however_small_they_get():
    table, _ = table_of([[("a", 0.505234)]], true={"a": 0.5})
    assert table.loc["a"].tolist() == ["0.5052", "1", "0.5000", "0.0052"]


def test_a_huge_value_does_not_cost_the_others_their_digits():
    table, _ = table_of([[("a", 3e20)], [("b", 124998.5)]])
    assert table["V(s)"].tolist() == ["3e+20", "124998.5"]


def test_a_rough_interval_is_marked_and_every_visit_has_none():
    episodes = [[("a", k % 2)] for k in range(10)]
    table, notes = table_of(episodes)
    assert table["95% interval"]["a"] == "* ±0.3770"  # t(9) = 2.2622, times 1/6
    assert notes.startswith("* Rough")
    table, notes = table_of(episodes, visits="every")
    assert "95% interval" not in table
    assert "not independent" in notes


def test_cut_off_episodes_get_a_completed_value_and_lose_their_interval():
    # Half of a's returns are 1 and end. The others are cut off in a, so V = 0.5 + 0.5·V.
    codes, rewards = [0] * 40 + [1] * 40, [1, 0] * 40
    cut_off = [False, True] * 20 + [False] * 40
    episodes = mcfv.Episodes.from_arrays(codes, rewards, [1] * 80, "ab", cut_off)
    table, notes = table_of(episodes)
    assert list(table) == ["V(s)", "Completed", "N", "Cut off", "95% interval"]
    assert table.loc["a"].tolist() == ["0.5000", "1.0000", "40", "50%", "withheld"]
    assert table.loc["b"].tolist() == ["0.5000", "0.5000", "40", "0%", "±0.1619"]
    assert "V is too low" in notes
    assert "No 95% interval for 1 state" in notes


@pytest.mark.parametrize(
    ("episode", "move", "words"),
    [
        (1, 2, "First-visit values so far, before episode 1 of 2"),
        (1, 3, "First-visit values so far, part way through episode 1 of 2"),
        (1, 4, "First-visit values so far, after episode 1 of 2"),
        (2, 2, "Final first-visit values, after all 2 episodes"),
    ],
)
def test_the_heading_says_which_episodes_the_values_cover(episode, move, words):
    result = mcfv.estimate([[("a", 1), ("b", 1)], [("a", 1)]])
    assert values.heading(result, Cursor(result.episodes, episode, move)) == words


@pytest.mark.parametrize("order", ["", "Highest V", "Lowest V"])
def test_the_pages_hold_every_state_once_and_in_order(order):
    rng = np.random.default_rng(0)
    series = pd.Series(rng.choice([np.nan, -1, 0, 2, 5], 350), [f"s{i}" for i in range(350)])
    column = [by_state.numbers("V", series)]
    pages = (by_state.html(series.index, column, Browse("", order, p), "") for p in (1, 2, 3, 99))
    listed = [state for page in pages for state in cells(page).index]
    if order:
        series = series.sort_values(ascending=order == "Lowest V", kind="stable")
    assert listed == series.index.tolist()


def test_a_long_table_can_be_searched_and_sorted(app):
    page = app().upload("episode,state,reward\n" + "".join(f"{i},s{i},{i}\n" for i in range(250)))
    assert len(shown(page.at)) == by_state.PAGE
    assert shown(page.set("Order of the table", "Highest V(s)").at).index[0] == "s249"
    found = shown(page.set("Find a state", "S24").at)
    assert found.index.tolist() == [*(f"s{i}" for i in range(249, 239, -1)), "s24"]
    assert shown(page.set("Find a state", "(").at).empty


def test_a_download_covers_all_episodes_and_does_not_keep_them_alive():
    result = mcfv.estimate([[("a", 1)], [("a", 3)]]).until(1)
    file = exports._later(result, lambda whole: str(whole["a"]).encode())
    assert file() == b"2.0"
    episodes = weakref.ref(result.episodes)
    del result
    gc.collect()
    assert episodes() is None
