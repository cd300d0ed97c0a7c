import altair as alt
import numpy as np
import pytest

from mcfv import WORLDS, Episodes, estimate
from mcfv.charts.convergence import convergence
from mcfv.charts.diagram import diagram
from mcfv.charts.palette import colours_of, first_states
from mcfv.charts.text import ems, short_names, ticks
from tests import oracle

RESULT = estimate(WORLDS["student"].sample(5000), 0.9)
STATES = list(RESULT.episodes.labels)


def rows(figure, name):
    return figure.data[name].to_pandas()


def test_thinned_lines_run_through_exact_values_from_the_first_visit_to_the_final_one():
    lines = rows(convergence(RESULT, STATES, 777), "lines")
    history = RESULT.history().pivot(index="episode", columns="state", values="value").ffill()
    for series, line in lines.groupby("series"):
        exact = history[STATES[series]].dropna()
        assert len(line) < 200
        assert {exact.index[0], 777, 5000} <= set(line["x"])
        assert line["y"].tolist() == exact[line["x"].astype(int)].tolist()
        assert line["y"].iloc[-1] == RESULT.values[STATES[series]]


def test_a_focused_state_shows_its_band_and_its_returns():
    result = estimate(WORLDS["student"].sample(40), 0.9)
    figure = convergence(result, STATES, 1, focus="C1")
    data = {name: rows(figure, name) for name in ("dots", "bands")}
    returns = [float(g) for g in oracle.samples(list(result.episodes), 0.9)["C1"]]
    assert data["dots"]["y"].tolist() == pytest.approx(returns)
    assert data["bands"]["x"].tolist() == list(range(10, 41))
    assert data["bands"]["y2"].iloc[-1] == pytest.approx(result.table()["high"]["C1"])


def test_the_caption_mentions_dashed_lines_only_once_they_are_drawn():
    true = WORLDS["student"].true_values(0.9)
    for seen, is_drawn in (0, False), (1, True):
        figure = convergence(RESULT, STATES, 1, true=true, seen=seen)
        assert ("Dashed" in figure.caption) == is_drawn == (len(figure.data["ends"]) > 0)


def test_a_walk_through_holds_the_axes_and_sends_nothing_ahead():
    offsets, frames = RESULT.episodes.offsets, set()
    for episode in 1, 2, 451:
        figure = convergence(RESULT, STATES, episode, focus="C1", seen=offsets[episode - 1])
        frames.add(tuple(rows(figure, "frame").iloc[0][["left", "right", "low", "high"]]))
        assert (rows(figure, "lines")["x"] <= episode).all()
        assert (rows(figure, "dots")["x"] < episode).all()
    assert len(frames) == 1


@pytest.mark.parametrize(("zoom", "height"), [(1, None), (1, 200), (2, 400), (1.5, 700)])
def test_the_names_at_the_ends_of_lines_do_not_overlap_at_any_size(zoom, height):
    result = estimate([[(state, 1)] for state in "ABCDEFGH"], 1)
    figure = convergence(result, list("ABCDEFGH"), 1, zoom=zoom, height=height)
    assert figure.spec["height"] == (height or 300)
    low, high = rows(figure, "frame").iloc[0][["low", "high"]]
    pixels = figure.spec["height"] - sum(figure.spec["padding"][side] for side in ("top", "bottom"))
    heights = rows(figure, "ends")["label_y"]
    assert np.diff(np.sort(heights)).min() / (high - low) * pixels > 13 * zoom
    assert heights.between(low, high).all()


@pytest.mark.parametrize(
    ("low", "high", "labels"),
    [
        (249_999.9, 250_001.1, ["250,000.0", "250,000.5", "250,001.0"]),
        (-0.21, 0.11, ["−0.2", "−0.1", "0.0", "0.1"]),
        (0, 2.9e-6, ["0.000000", "0.000001", "0.000002"]),
        (0, 2.9e-20, ["0", "1e−20", "2e−20"]),
        (1.0005e50, 1.0035e50, ["1.001e+50", "1.002e+50", "1.003e+50"]),
    ],
)
def test_ticks_show_the_digits_that_differ(low, high, labels):
    assert ticks(low, high, 4)[1] == labels


@pytest.mark.parametrize("middle", [0, 1e-300, 1e-9, 1, -250_000, 1e11, 1e99])
@pytest.mark.parametrize("spread", [0, 1e-15, 1e-10, 1e-5, 0.3])
def test_any_range_has_ticks_that_differ_are_true_and_fit(middle, spread):
    gap = spread * (abs(middle) or 1)
    figure = convergence(estimate([[("A", middle - gap), ("B", middle + gap)]], 0), ["A", "B"], 1)
    marks = rows(figure, "ticks")
    read = [float(text.replace("−", "-").replace(",", "")) for text in marks["text"]]
    assert len(set(read)) == len(read) > 1
    assert read == pytest.approx(marks["y"].tolist(), rel=0, abs=(read[1] - read[0]) / 100)
    assert max(map(ems, marks["text"])) * 13 < figure.spec["padding"]["left"]


def test_equal_lines_are_drawn_one_inside_another():
    result = estimate([[("A", 0), ("B", 0), ("C", n)] for n in range(5)] + [[("D", 9)]], 1)
    figure = convergence(result, list("ADBC"), 1)
    a, d, b, c = rows(figure, "lines").groupby("series")["thickness"].first()
    assert a > b > c == d == 1
    assert rows(figure, "ends")["thickness"].tolist() == [a, d, b, c]


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["A", "a rather long name of its own"], ["A", "a rather long n…"]),
        (["Warehouse_north-125000", "Warehouse_north-7"], ["Ware…orth-125000", "Ware…use_north-7"]),
        ([f"the very same start, {x}, and the same end" for x in "ab"], ["the …t, a, and …"]),
        ([f"{'x' * 20}{a}{'y' * 20}{b}" for a in "12" for b in "12"], []),
    ],
)
def test_long_names_are_cut_where_they_still_differ(names, short):
    cut = short_names(names, 16)
    assert cut[: len(short)] == short
    assert len(set(cut)) == len(names)
    assert max(map(len, cut)) <= 16


def test_the_first_table_holds_the_values_for_people():
    result = estimate([[("A", 2)], [("A", 4), ("Episode", 1)]], 1)
    shown = next(iter(convergence(result, ["A", "Episode"], 1).data.values()))
    assert shown.column_names == ["Episode", "A", "Episode"]
    assert [column.to_pylist() for column in shown.columns] == [[1, 2], [2, 3.5], [None, 1]]


def test_a_change_of_gamma_or_episode_changes_only_the_numbers():
    figures = [convergence(estimate(RESULT.episodes, g / 10), STATES, g + 1) for g in range(10)]
    assert all(figure.spec is figures[0].spec for figure in figures)
    assert len({figure.alt for figure in figures}) == 1


def test_the_caption_speaks_of_a_band_only_if_there_is_one():
    assert "band" in convergence(RESULT, STATES, 1, focus="C1").caption
    every = estimate(RESULT.episodes, 0.9, "every")
    assert "band" not in convergence(every, STATES, 1, focus="C1").caption


def test_the_chart_is_valid_vega_lite_and_has_a_text_alternative():
    figure = convergence(estimate(oracle.CLASSIC, 1), ["A", "B"], 1, log=True)
    alt.LayerChart.from_dict(figure.spec, validate=True)
    assert figure.alt.startswith("Line chart of V(s) by Episode, for A, B.")


def test_the_most_visited_states_are_drawn_first_each_in_its_own_colour():
    episodes = Episodes.from_pairs([[(state, 0) for state in range(i, 20)] for i in range(20)])
    assert first_states(episodes) == [str(state) for state in range(12, 20)]
    assert len(set(colours_of(episodes, first_states(episodes)).values())) == 8


def test_adding_episodes_does_not_change_a_colour():
    few, many = (WORLDS["student"].sample(n) for n in (1, 100))
    assert len(few.labels) < len(many.labels)
    assert colours_of(few, few.labels) == colours_of(many, few.labels)


def test_small_worlds_have_a_diagram_with_an_arrow_for_each_move():
    assert diagram(WORLDS["student"]).dot.count("->") == len(WORLDS["student"].moves())
    assert not diagram(WORLDS["blackjack"]).dot
