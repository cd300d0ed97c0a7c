import altair as alt
import numpy as np
import pytest

from mcfv import WORLDS, estimate
from mcfv.basics.layout import Layout
from mcfv.charts.grid import grid_of, takes_width
from mcfv.charts.heatmap import heat_maps, path_of


def drawn(labels, names=(), layout=None):
    """The map as rows of states from the top, with None for a gap."""
    grid = grid_of(labels, names, layout)
    squares = np.full((len(grid.rows.labels), len(grid.columns.labels)), None)
    squares[grid.rows.places, grid.columns.places] = labels
    return squares.tolist()


def panels_of(episodes, layout=None, episode=1):
    result = estimate(episodes, 1)
    data = result.episodes
    grid = grid_of(data.labels, data.state_fields, layout)
    return dict(heat_maps(grid, result.table(), path=path_of(data, episode)))


@pytest.mark.parametrize(
    "labels",
    [
        ["A", "B"],
        ["0", "1"],
        ["(0, 1)", "B"],
        ["(0, 1)", "(0, 1, 2)"],
        [f"({i}, 0)" for i in range(99)],
        [f"({i}, {i}, {i})" for i in range(7)],
    ],
)
def test_only_tuples_of_small_fields_make_a_grid(labels):
    assert grid_of(labels) is None


def test_a_width_lays_whole_numbers_out_in_rows_from_0():
    assert drawn(["4", "5", "9"], layout=Layout(width=3)) == [
        [None, None, None],
        [None, "4", "5"],
        [None, None, None],
        ["9", None, None],
    ]
    assert grid_of(["0", "1000"], layout=Layout(width=3)) is None
    assert not any(map(takes_width, [["-1", "2"], ["1.5", "2"], ["007", "7"], ["A", "2"]]))


A, B, C, D = SQUARE = ["(0, 0)", "(0, 1)", "(1, 0)", "(1, 1)"]


@pytest.mark.parametrize(
    ("names", "layout", "expected"),
    [
        ((), None, [[A, B], [C, D]]),
        (("row", "col"), None, [[A, B], [C, D]]),
        (("max", "day"), None, [[A, B], [C, D]]),
        (("x", "y"), None, [[B, D], [A, C]]),
        (("agent_X", "posY"), None, [[B, D], [A, C]]),
        (("x", "y"), Layout(), [[A, B], [C, D]]),
        ((), Layout(swap=True), [[A, C], [B, D]]),
        ((), Layout(flip_rows=True), [[C, D], [A, B]]),
        ((), Layout(flip_columns=True), [[B, A], [D, C]]),
    ],
)
def test_the_layout_or_else_the_names_decide_which_way_is_up(names, layout, expected):
    assert drawn(SQUARE, names, layout) == expected


@pytest.mark.parametrize("layout", [None, WORLDS["four-by-three"].layout])
def test_the_four_by_three_world_is_drawn_as_in_the_book(layout):
    data = WORLDS["four-by-three"].sample(100)
    assert drawn(data.labels, data.state_fields, layout) == [
        ["(1, 3)", "(2, 3)", "(3, 3)", "(4, 3)"],
        ["(1, 2)", None, "(3, 2)", "(4, 2)"],
        ["(1, 1)", "(2, 1)", "(3, 1)", "(4, 1)"],
    ]


@pytest.mark.parametrize(
    ("visited", "shown"),
    [
        ("-1 0 3", "-1 0 1 2 3"),
        ("0 2 4", "0 1 2 3 4"),
        ("10 20 50", "10 20 30 40 50"),
        ("-0.45 -0.15 0.45", "-0.45 -0.15 0.15 0.45"),
        ("0.13 0.38 0.88", "0.13 0.38 0.63 0.88"),
        ("-1.07 -0.817 -0.303 -0.0471", "-1.07 -0.817 -0.56 -0.303 -0.0471"),
        ("12 38 62 88", "12 38 62 88"),
        ("6 19 44", "6 19 31 44"),
        ("0.1 0.25 0.47", "0.1 0.25 0.47"),
        ("1 2 1000", "1 2 1000"),
        ("'left' 'right'", "left right"),
    ],
)
def test_evenly_spaced_rows_that_were_not_visited_stay_as_gaps(visited, shown):
    assert grid_of([f"({row}, 0)" for row in visited.split()]).rows.labels == tuple(shown.split())


def test_bins_keep_their_distances_whichever_are_empty():
    rng = np.random.default_rng(0)
    for _ in range(200):
        bins, low, width = rng.integers(3, 40), rng.uniform(-5, 5), 10 ** rng.uniform(-3, 3)
        used = np.union1d(np.flatnonzero(rng.random(bins) < 0.6), [0, 1])
        digits = max(1 - int(np.floor(np.log10(width))), 0)
        labels = [f"({low + i * width:.{digits}f}, 0)" for i in used]
        assert grid_of(labels).rows.places.tolist() == used.tolist()


def test_x_and_y_make_the_sides_even_if_they_have_fewest_values():
    grid = grid_of([f"({i % 2}, {i % 3}, {i % 4})" for i in range(12)], ("x", "y", "facing"))
    assert (grid.columns.name, grid.rows.name, grid.panels.name) == ("x", "y", "facing")


def test_blackjack_makes_two_panels_of_a_hundred_cells_on_one_scale():
    episodes = WORLDS["blackjack"].sample(100_000)
    panels, values = panels_of(episodes), estimate(episodes, 1).values
    assert list(panels) == ["usable ace: False", "usable ace: True"]
    figure = panels["usable ace: True"]
    cells = figure.data["cells"].to_pandas().set_index(["row", "column"])
    assert len(cells) == 100
    shades = (values - values.min()) / (values.max() - values.min())
    assert cells["shade"][1, 2] == pytest.approx(shades["(13, 3, True)"])
    shown = next(iter(figure.data.values())).to_pandas().set_index("State")
    assert shown["V"]["(13, 3, True)"] == values["(13, 3, True)"]
    alt.LayerChart.from_dict(figure.spec, validate=True)


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        ([0.8116, -1], ["0.812", "−1.000"]),
        ([250_000, 250_001.5], ["250,000.0", "250,001.5"]),
        ([0, 0], ["0", "0"]),
    ],
)
def test_squares_show_enough_digits_to_differ(values, numbers):
    figure = panels_of([[((0, i), value)] for i, value in enumerate(values)])[""]
    assert figure.data["cells"]["number"].to_pylist() == numbers


def test_the_path_has_an_arrow_for_each_distinct_move():
    walk = [(state, 0) for state in (0, 1, 1, 0, 1, 4)]
    data = panels_of([[(5, 0)], walk], Layout(width=3), episode=2)[""].data
    assert data["entries"].to_pylist() == [{"row": 0, "column": 0}]
    moves = data["moves"].to_pandas()[["row", "column", "down", "right"]]
    assert moves.to_numpy().tolist() == [[0, 0, 0, 1], [0, 1, 0, -1], [0, 1, 1, 0]]


def test_a_path_that_changes_panel_is_outlined_where_it_enters():
    walk = [(state, 0) for state in ((0, 0, "a"), (0, 1, "a"), (1, 1, "b"))]
    first, second = (figure.data for figure in panels_of([walk]).values())
    assert (len(first["moves"]), len(second["moves"])) == (1, 0)
    assert second["entries"].to_pylist() == [{"row": 1, "column": 1}]


def test_a_map_keeps_its_template_from_before_the_first_visit_on():
    result = estimate(WORLDS["gridworld"].sample(20), 0.9)
    grid = grid_of(result.episodes.labels)
    empty, full = (heat_maps(grid, r.table())[0][1] for r in (result.until(0), result))
    assert (len(empty.data["cells"]), len(full.data["cells"])) == (0, 14)
    assert empty.spec is full.spec
