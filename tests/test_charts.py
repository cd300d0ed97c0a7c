import altair as alt
import numpy as np
import pytest

from mcfv import WORLDS, Episodes, estimate
from mcfv.charts.convergence import convergence
from mcfv.charts.diagram import diagram
from mcfv.charts.heatmap import grid_of, heat_maps
from mcfv.charts.palette import colours_of, first_states
from tests import oracle

RESULT = estimate(WORLDS["student"].sample(5000), 0.9)
STATES = list(RESULT.episodes.labels)


def test_thinned_lines_run_through_exact_values_from_the_first_visit_to_the_final_one():
    lines = convergence(RESULT, STATES, 777).data["lines"]
    history = RESULT.history().pivot(index="episode", columns="state", values="value").ffill()
    for series, line in lines.groupby("series"):
        exact = history[STATES[series]].dropna()
        assert len(line) < 200
        assert {exact.index[0], 777, 5000} <= set(line["x"])
        assert line["y"].tolist() == exact[line["x"].astype(int)].tolist()
        assert line["y"].iloc[-1] == RESULT.values[STATES[series]]


def test_a_focused_state_shows_its_band_and_its_returns():
    result = estimate(WORLDS["student"].sample(40), 0.9)
    data = convergence(result, STATES, 1, focus="C1").data
    returns = [float(g) for g in oracle.samples(list(result.episodes), 0.9)["C1"]]
    assert data["dots"]["y"].tolist() == pytest.approx(returns)
    assert data["bands"]["x"].tolist() == list(range(10, 41))
    assert data["bands"]["y2"].iloc[-1] == pytest.approx(result.table()["high"]["C1"])


def test_a_walk_through_holds_the_axes_and_sends_nothing_ahead():
    offsets, frames = RESULT.episodes.offsets, set()
    for episode in 1, 2, 451:
        figure = convergence(RESULT, STATES, episode, focus="C1", seen=offsets[episode - 1])
        frames.add(tuple(figure.data["frame"].iloc[0][["left", "right", "low", "high"]]))
        assert (figure.data["lines"]["x"] <= episode).all()
        assert (figure.data["dots"]["x"] < episode).all()
    assert len(frames) == 1


def test_the_names_at_the_ends_of_lines_do_not_overlap():
    result = estimate([[(state, 1)] for state in "ABCDEFGH"], 1)
    data = convergence(result, list("ABCDEFGH"), 1).data
    low, high = data["frame"].iloc[0][["low", "high"]]
    assert np.diff(data["ends"]["label_y"]).min() > (high - low) / 17
    assert data["ends"]["label_y"].between(low, high).all()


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


@pytest.mark.parametrize(
    "labels",
    [["A", "B"], ["(0, 1)", "B"], ["(0, 1)", "(0, 1, 2)"], [f"({i}, 0)" for i in range(99)]],
)
def test_only_tuples_of_small_fields_make_a_grid(labels):
    assert grid_of(labels) is None


def test_blackjack_makes_two_panels_of_a_hundred_cells():
    world = WORLDS["blackjack"]
    table = estimate(world.sample(100_000), 1).table()
    panels = dict(heat_maps(grid_of(table.index.tolist(), world.fields), table, 1))
    assert list(panels) == ["usable ace: False", "usable ace: True"]
    cells = panels["usable ace: True"].data["cells"].set_index(["row", "column"])
    assert len(cells) == 100
    assert cells["value"]["13", "2"] == table["value"]["(13, 2, True)"]


def test_small_worlds_have_a_diagram_with_an_arrow_for_each_move():
    assert diagram(WORLDS["student"]).count("->") == len(WORLDS["student"].moves())
    assert diagram(WORLDS["blackjack"]) is None
