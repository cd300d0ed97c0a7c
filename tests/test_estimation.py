import random
import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import mcfv
from mcfv.results.curves import band, curves, thin
from tests import oracle

VISITS = st.sampled_from(["first", "every"])


@pytest.mark.parametrize(
    ("episodes", "gamma", "visits", "expected"),
    [
        (oracle.CLASSIC, 1, "first", {"A": 1, "B": -2.5}),
        (oracle.CLASSIC, 1, "every", {"A": 0.5, "B": -2.75}),
        (oracle.EXAMPLE_6_4, 1, "first", {"A": 0, "B": 0.75}),
        (oracle.FIVE, 0.9, "first", {"A": 8.0264, "B": 8.4051}),
        (oracle.FIVE, 0.9, "every", {"A": 8.2618, "B": 5.1904}),
    ],
)
def test_published_examples(episodes, gamma, visits, expected):
    assert mcfv.estimate(episodes, gamma, visits).values.to_dict() == approx(expected, abs=5e-5)


@given(oracle.EPISODES, oracle.GAMMAS, VISITS)
def test_values_and_counts_match_exact_arithmetic(episodes, gamma, visits):
    table = mcfv.estimate(episodes, gamma, visits).table()
    assert table["value"].to_dict() == approx(oracle.values(episodes, gamma, visits), abs=1e-9)
    samples = oracle.samples(episodes, gamma, visits)
    assert table["n"].to_dict() == {state: len(returns) for state, returns in samples.items()}


@given(oracle.EPISODES, oracle.GAMMAS)
def test_steps_give_each_return_and_first_visit(episodes, gamma):
    result = mcfv.estimate(episodes, gamma)
    for number, episode in enumerate(filter(None, episodes), 1):
        states = [str(state) for state, _ in episode]
        steps = result.steps(number)
        assert steps["k"].tolist() == list(range(len(episode)))
        assert steps["state"].tolist() == states
        assert steps["first_visit"].tolist() == [states.index(s) == k for k, s in enumerate(states)]
        sums = [float(oracle.discounted_sum(episode[k:], gamma)) for k in range(len(episode))]
        assert steps["return"].tolist() == approx(sums, abs=1e-9)


@given(oracle.EPISODES, oracle.GAMMAS, VISITS)
def test_history_curves_and_until_give_the_estimate_after_each_episode(episodes, gamma, visits):
    episodes = list(filter(None, episodes))
    result = mcfv.estimate(episodes, gamma, visits)
    history, states = result.history(), result.episodes.labels
    lines, _ = curves(result, states, np.arange(1, len(episodes) + 1))
    for number, episode in enumerate(episodes, 1):
        expected = oracle.values(episodes[:number], gamma, visits)
        rows = history[history["episode"] == number]
        assert sorted(rows["state"]) == sorted({str(state) for state, _ in episode})
        assert rows["value"].tolist() == approx([expected[s] for s in rows["state"]], abs=1e-9)
        row = [expected.get(state, np.nan) for state in states]
        assert lines[number - 1].tolist() == approx(row, abs=1e-9, nan_ok=True)
        so_far = result.until(result.episodes.offsets[number]).values
        assert so_far.to_dict() == approx(expected, abs=1e-9)


@pytest.mark.parametrize("gamma", [0, 0.5, 0.999, 1])
def test_very_long_episodes_match_the_geometric_series(gamma):
    lengths = [100_000, 1, 32_767, 32_768, 32_768]  # they end on and beside the solver's blocks
    result = mcfv.estimate([[("s", 1)] * n for n in lengths], gamma)
    left = np.concatenate([np.arange(n, 0, -1) for n in lengths])
    expected = left if gamma == 1 else (1 - gamma**left) / (1 - gamma)
    np.testing.assert_allclose(result.returns, expected, rtol=1e-11)


def test_history_grows_with_steps_not_with_episodes_times_states():
    n = 70_000
    result = mcfv.estimate([[(i, i), (i, 1)] for i in range(n)], 1)
    assert result.history()["value"].tolist() == list(range(1, n + 1))


def one_state(returns, visits="first"):
    return mcfv.estimate([[("s", g)] for g in returns], 1, visits)


@pytest.mark.parametrize(
    ("n", "t", "rough"), [(10, 2.262, True), (29, 2.048, True), (30, 2.045, False)]
)
@pytest.mark.parametrize("offset", [0, 1e9])
def test_the_interval_is_students_t(n, t, rough, offset):
    draw = random.Random(n)
    returns = [offset + draw.random() for _ in range(n)]
    error = statistics.stdev(returns) / n**0.5
    result = one_state([*returns, 1e15])
    assert result.until(n).table().iloc[0]["standard_error"] == approx(error, rel=1e-6)
    for row in result.until(n).table().iloc[0], band(result, "s", np.array([n])).iloc[0]:
        assert (row["high"] - row["low"]) / 2 == approx(t * error, rel=1e-3)
        assert row["rough"] == rough


@pytest.mark.parametrize(
    "result",
    [
        one_state(range(9)),
        one_state([0.1] * 100_000),
        one_state([0.3, 0.1 + 0.2] * 20),
        one_state(range(50), "every"),
    ],
    ids=["too few", "all equal", "equal but for rounding", "every visit"],
)
def test_there_is_no_interval(result):
    assert result.table()[["low", "high"]].isna().all(axis=None)
    assert band(result, "s", thin(len(result.episodes)))["low"].isna().all()


def test_the_largest_rewards_do_not_overflow():
    table = mcfv.estimate([[("s", r)] * 1000 for r in [1e100, -1e100] * 5], 1).table()
    assert np.isfinite(table[["value", "low", "high"]]).all(axis=None)


def test_an_unknown_kind_of_visit_is_an_error():
    with pytest.raises(mcfv.EpisodeError, match='"first" or "every"'):
        mcfv.estimate(oracle.FIVE, 1, "last")


def test_a_notebook_shows_the_first_values_and_labels_stay_text():
    html = mcfv.estimate([[(f"<i>{i}", 2.40625)] for i in range(25)], 1)._repr_html_()
    assert "<i>" not in html
    assert "<td>&lt;i&gt;0</td>" in html
    assert html.count("<td>2.4063</td>") == 10
    assert "… and 15 more." in html
    assert "0 episodes" in mcfv.estimate([])._repr_html_()


def test_values_are_found_by_the_callers_own_keys():
    result = mcfv.estimate([[(0, 1), ((20, 10, False), 2), ((12, 1, 1), 4), ("A", 8)]], 1)
    keys = 0, "0", np.int64(0), (20, 10, False), (12, 1, True), "A"
    assert [result[key] for key in keys] == [15, 15, 15, 14, 12, 8]
    assert all(key in result for key in keys)
    for estimate, unvisited in (result, 1), (result.until(1), "A"):
        assert unvisited not in estimate
        with pytest.raises(KeyError):
            estimate[unvisited]


def test_an_observation_among_binned_states_is_told_how_they_are_named():
    log = {"episode": [1, 1, 1], "state": [0.0, 0.3, 1.0], "reward": [1, 2, 4]}
    result = mcfv.estimate(mcfv.read(log, bins=2), 1)
    assert result[0.25] == 7
    with pytest.raises(KeyError, match=r"The states are \('0.25', '0.75'\)\. If .* in bins"):
        result[0.3]
