import io
from dataclasses import replace
from xml.etree import ElementTree

import altair as alt
import numpy as np
import pytest

import mcfv
from mcfv import EpisodeError, estimate
from mcfv.arithmetic import NOTATIONS
from mcfv.charts.chain import chain_svg
from mcfv.charts.convergence import convergence
from mcfv.charts.pictures import coverage, file_name, picture, title_of
from tests import oracle

AWKWARD = '<b>&"\x01</text>'
RESULT = estimate([[("A", 1), (AWKWARD, 2), ("A", 4)], [("A", 0)]], 0.5)


def texts(svg):
    return [text for text in ElementTree.fromstring(svg).itertext() if text.strip()]


def test_a_picture_has_a_title_and_fixed_ink_but_no_cursor():
    figure = convergence(RESULT, list(RESULT.episodes.labels), 2)
    svg = picture(figure, "svg", title_of(RESULT), coverage(RESULT))
    expected = {"First-visit Monte Carlo, γ = 0.5", "From 2 episodes", "A", '<b>&"\ufffd</text>'}
    assert expected <= set(texts(svg))
    assert "episode 2" not in texts(svg)
    assert b"currentColor" not in svg
    assert b"NaN" not in svg
    assert picture(figure, "png", "A title").startswith(b"\x89PNG")


def test_a_map_of_several_panels_is_one_altair_chart_with_each_panels_own_numbers():
    result = estimate([[((i % 2, i % 3, side), i)] for i, side in enumerate("aaab")], 1)
    chart = mcfv.heat_map(result, episode=1)
    chart.save(file := io.StringIO(), format="svg")
    shown = texts(file.getvalue())
    assert isinstance(chart, alt.ConcatChart)
    assert {"field 3: a", "field 3: b"} <= set(shown)
    assert [shown.count(number) for number in ("0.00", "1.00", "2.00", "3.00")] == [1, 1, 1, 1]


def test_a_maps_labels_stay_text():
    words = "if", "constructor", "<img src=x>"
    episodes = replace(estimate([[((w, 0), 1) for w in words]]).episodes, state_fields=words[:2])
    mcfv.heat_map(estimate(episodes)).save(file := io.StringIO(), format="svg")
    assert {"if", "constructor", "<img src=x>"} <= set(texts(file.getvalue()))


def test_a_plot_is_valid_and_holds_the_pages_numbers():
    result = estimate(oracle.CLASSIC, 1)
    spec = mcfv.plot(result).properties(width=300).to_dict(validate=True)
    assert spec["datasets"]["lines"] == convergence(result, ["A", "B"], 1).data["lines"].to_pylist()


def test_states_are_named_as_the_user_holds_them():
    chart = mcfv.plot(estimate([[(0, 1), ((1, 2), 1), (5, 1)]]), np.array([0]), focus=(1, 2))
    assert [end["name"] for end in chart.to_dict()["datasets"]["ends"]] == ["0", "(1, 2)"]


@pytest.mark.parametrize(
    ("states", "options", "words"),
    [("AB", {}, "make no map"), ((0, 1), {}, "width=4"), ((0, 1), {"width": 0}, "from 1 to 64")],
)
def test_states_that_make_no_map_are_told_why(states, options, words):
    with pytest.raises(EpisodeError, match=words):
        mcfv.heat_map(estimate([[(state, 1) for state in states]]), **options)


def test_the_chain_shows_each_step_with_its_return():
    assert texts(chain_svg(RESULT, 1, NOTATIONS["t"]))[2:] == [
        *("A", "G₀ = 3", "first visit", "R₁ = +1"),
        *('<b>&"\ufffd</text>', "G₁ = 4", "first visit", "R₂ = +2"),
        *("A", "G₂ = 4", "repeat", "R₃ = +4"),
        "end",
    ]


def test_a_long_chain_that_was_cut_off_says_both():
    episodes = replace(estimate([[("A", 1)] * 1000]).episodes, cut_off=np.array([True]))
    shown = texts(chain_svg(estimate(episodes, 1), 1))
    assert shown.count("A") + 977 == 1000
    assert "… 977 steps …" in shown
    assert shown[-4:] == ["G₉₉₉ = 1", "repeat", "R₉₉₉ = +1", "cut off"]


def test_a_picture_from_a_walk_through_says_what_it_covers():
    cut = mcfv.Episodes.from_arrays([0, 0], [1, 1], [1, 1], ["A"], cut_off=[True, False])
    assert "2 episodes, of which 1 cut off" in coverage(mcfv.estimate(cut))
    assert coverage(RESULT.until(3)) == "From the first 1 of 2 episodes"
    assert coverage(RESULT.until(1)) == "From the first 0 of 2 episodes and part of the next"


def test_a_download_is_named_for_gamma_and_the_kind_of_visit():
    assert file_name("values", 0.95, "every", "csv") == "values_gamma-0.95_every-visit.csv"
    assert file_name("map", 1.0, "first", "svg") == "map_gamma-1_first-visit.svg"


def test_a_map_from_python_saves_with_its_values(tmp_path):
    result = estimate(mcfv.WORLDS["four-by-three"].sample(500), gamma=1)
    mcfv.heat_map(result, episode=1).save(tmp_path / "map.svg")
    assert "−1.000" in texts((tmp_path / "map.svg").read_bytes())


@pytest.mark.parametrize("turn", ["swap", "flip_rows", "flip_columns"])
def test_each_turn_of_a_map_from_python_moves_its_squares(turn):
    def squares(**options):
        return mcfv.heat_map(result, **options).to_dict()["datasets"]

    result = estimate([[((0, 0), 1), ((0, 1), 2), ((1, 2), 4)]], 1)
    assert squares(**{turn: False}) == squares() != squares(**{turn: True})
