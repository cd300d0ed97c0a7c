import json
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from mcfv import Episodes, estimate
from mcfv.arithmetic import return_equations
from mcfv.results.curves import band
from mcfv.results.export import to_json
from tests import oracle


def flagged(pairs, cut_off):
    return replace(Episodes.from_pairs(pairs), cut_off=np.array(cut_off, bool))


STEPS = st.tuples(st.sampled_from("ABC"), st.integers(-9, 9))
RUNS = st.lists(st.tuples(st.lists(STEPS, min_size=1, max_size=5), st.booleans()), max_size=6)


@given(
    RUNS,
    st.sampled_from([0.5, 0.9, 1]),
    st.sampled_from(["first", "every"]),
    st.none() | st.integers(0, 20),
)
def test_completed_values_match_exact_arithmetic(runs, gamma, visits, seen):
    pairs, cut_off = zip(*runs, ([("A", 1), ("B", 2)], True), strict=True)
    result = estimate(flagged(pairs, cut_off), gamma, visits)
    if seen is not None:
        result = result.until(min(seen, result.seen))
    table = result.table()
    expected = oracle.completed(pairs, cut_off, gamma, visits, seen)
    if expected is not None:
        assert table["completed"].to_dict() == approx(expected, abs=1e-9)
    elif gamma == 1:
        assert table["completed"].isna().any()
    plain = estimate(pairs, gamma, visits).until(result.seen)
    assert table["value"].equals(plain.table()["value"])


def test_a_reward_of_1_for_ever_is_completed_to_the_geometric_series():
    result = estimate(flagged([[("s", 1)] * 3], [True]), 0.5)
    assert result.table().loc["s", ["value", "cut_off", "completed"]].tolist() == [1.75, 1, 2]
    assert result.notes() == ["1 of 1 episode was cut off, so V is too low, by about 0.25."]
    assert return_equations(result, 1, 1)[1] == "G₁ = 1 + 0.5 × 1 = 1.5, up to the cut"
    assert "cut off, so later rewards are missing" in return_equations(result, 1, 2)[1]


@pytest.mark.parametrize(
    ("a", "b", "effect"),
    [
        (-1, -3, "so V is too high, by about 1 on average"),
        (1, -3, "so V is off by about 1 on average, too low in some states and too high in others"),
        (0, 0, "but completing changes no value"),
    ],
)
def test_one_sentence_says_which_way_v_is_off(a, b, effect):
    episodes = flagged([[("C", 5)], [("A", a)] * 2, [("B", b)] * 2], [False, True, True])
    result = estimate(episodes, 0.5)
    assert result.notes()[0] == f"2 of 3 episodes were cut off, {effect}."
    assert result.until(0).notes() == result.until(1).notes() == []


def test_data_with_no_cut_off_gains_nothing():
    result = estimate(oracle.FIVE, 0.9)
    assert list(result.table()) == ["value", "n", "standard_error", "low", "high", "rough"]
    assert result.notes() == []


def test_at_gamma_0_no_return_lacks_anything():
    table = estimate(flagged([[("s", r)] for r in range(20)], [False, True] * 10), 0).table()
    assert table.loc["s", ["value", "completed", "cut_off"]].tolist() == [9.5, 9.5, 0.5]
    assert table["low"].notna().all()


def test_at_gamma_1_what_leads_to_a_state_that_never_ends_has_no_answer():
    pairs = [[("A", 1), ("trap", -1), ("trap", -1)], [("B", 1), ("B", 1)], [("B", 4)]]
    pairs += [[("A", r)] for r in range(50)]
    result = estimate(flagged(pairs, [True, True] + [False] * 51), 1)
    table = result.table()
    assert table["completed"].tolist() == approx([np.nan, 5, np.nan], nan_ok=True)
    assert np.isnan(table.loc["A", "low"])
    assert result.notes()[1].startswith("No completed value for 2 states: at γ = 1")


def test_a_state_seen_only_at_the_cut_spoils_only_the_values_that_rest_on_it():
    pairs = [[("common", 1), ("new", 1)], [("rare", 1), ("new", 1)]] + [[("common", 1)]] * 99
    result = estimate(flagged(pairs, [True, True] + [False] * 99), 0.9)
    expected = {"common": 1.009, "new": np.nan, "rare": np.nan}
    assert result.table()["completed"].to_dict() == approx(expected, nan_ok=True)
    assert "2 states" in result.notes()[1]


@pytest.mark.parametrize("gamma", [0.99, 1])
def test_one_long_run_logged_in_pieces_is_completed_to_its_own_returns(gamma):
    n = 20_000
    names = np.random.default_rng(0).permutation(n + 1).tolist()
    pairs = [[(names[i], 1), (names[i + 1], 1)] for i in range(n)] + [[(names[n], 1)]]
    table = estimate(flagged(pairs, [True] * n + [False]), gamma).table()
    left = np.arange(n + 1, 0, -1)
    expected = left if gamma == 1 else (1 - gamma**left) / (1 - gamma)
    np.testing.assert_allclose(table["completed"][list(map(str, names))], expected, rtol=1e-8)


def test_downloads_keep_the_flag():
    text = to_json(flagged([[("A", 1), ("B", -2.5)], [('"', 0)]], [True, False])).decode()
    assert text.count("\n") == 2
    assert json.loads(text) == [
        {"steps": [["A", 1], ["B", -2.5]], "truncated": True},
        {"steps": [['"', 0]], "truncated": False},
    ]


class Game:
    """A Gymnasium world at γ = 0.99, as arrays by state, action and outcome."""

    def __init__(self, name, best):
        world = gymnasium.make(name)
        self.limit, self.start = world.spec.max_episode_steps, world.unwrapped.initial_state_distrib
        table = world.unwrapped.P
        most = max(len(outcomes) for row in table.values() for outcomes in row.values())
        padded = [[(o + [(0, 0, 0, 1)] * most)[:most] for o in table[s].values()] for s in table]
        self.chance, following, self.reward, done = np.moveaxis(np.array(padded, float), -1, 0)
        self.following, self.done = following.astype(int), done == 1
        self.true = np.zeros(len(table))
        for _ in range(2_000):
            later = np.where(self.done, 0, self.true[self.following])
            by_action = (self.chance * (self.reward + 0.99 * later)).sum(axis=2)
            self.true = by_action.max(axis=1) if best else by_action.mean(axis=1)
        self.policy = by_action.argmax(axis=1) if best else None

    def estimate(self, n, seed, limit=None):
        draw, limit = np.random.default_rng(seed), limit or self.limit
        state, going = draw.choice(len(self.start), n, p=self.start), np.ones(n, bool)
        log = []
        for _ in range(limit):
            action = draw.integers(self.chance.shape[1], size=n)
            if self.policy is not None:
                action = self.policy[state]
            outcome = (self.chance[state, action].cumsum(axis=1) < draw.random((n, 1))).sum(axis=1)
            move = state, action, outcome
            log.append((state, self.reward[move], going))
            state, going = self.following[move], going & ~self.done[move]
        states, rewards, played = (np.array(column).T for column in zip(*log, strict=True))
        labels = list(map(str, range(len(self.true))))
        arrays = states[played], rewards[played], played.sum(axis=1), labels, going
        return estimate(Episodes.from_arrays(*arrays), 0.99)

    def table(self, result):
        table = result.table()
        return table.assign(true=self.true[table.index.astype(int)])


@pytest.fixture(scope="module")
def lake():
    return Game("FrozenLake-v1", best=True)


@pytest.fixture(scope="module")
def taxi():
    return Game("Taxi-v4", best=False)


def error(table, column):
    return ((table[column] - table["true"]) ** 2).mean(skipna=False) ** 0.5


@pytest.mark.parametrize(("name", "n", "way"), [("lake", 5_000, "low"), ("taxi", 1_000, "high")])
def test_at_the_usual_time_limits_completing_mends_most_of_the_error(request, name, n, way):
    game = request.getfixturevalue(name)
    result = game.estimate(n, seed=0)
    table = game.table(result)
    assert error(table, "completed") < error(table, "value") / 5
    assert f"V is too {way}" in result.notes()[0]
    assert result.withheld.mean() > 0.95
    assert f"{result.withheld.sum()} states" in result.notes()[-1]
    state = result.episodes.labels[result.withheld.argmax()]
    assert band(result, state, np.array([n // 2, n]))["low"].isna().all()


@pytest.mark.parametrize(
    ("name", "n", "limits", "runs"),
    [("lake", 300, [100, 200, 300], 40), ("taxi", 150, [200, 1_000, 2_000], 2)],
)
def test_the_intervals_that_are_shown_hold_the_truth(request, name, n, limits, runs):
    game, holds = request.getfixturevalue(name), []
    for seed, limit in enumerate(limits * runs):
        table = game.table(game.estimate(n, seed, limit)).dropna()
        holds += table["true"].between(table["low"], table["high"]).tolist()
    assert len(holds) > 500
    assert np.mean(holds) == approx(0.95, abs=0.03)
