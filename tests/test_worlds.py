import hashlib
from collections import Counter

import numpy as np
import pytest
from pytest import approx

from mcfv import WORLDS, EpisodeError, estimate


@pytest.mark.parametrize(
    ("name", "gamma", "expected", "places"),
    [
        ("random-walk", 1, {s: i / 6 for i, s in enumerate("ABCDE", 1)}, 12),
        (
            "student",
            0.9,
            {"C1": -5.0127, "C2": 0.9427, "C3": 4.087, "Pub": 1.9084, "FB": -7.6376},
            4,
        ),
        ("loop", 1, {"s": 10}, 12),
        ("gridworld", 1, {"(0, 1)": -14, "(0, 2)": -20, "(0, 3)": -22, "(1, 1)": -18}, 10),
        ("blackjack", 1, {"(13, 2, True)": -0.277204}, 6),
    ],
)
def test_true_values_match_the_published_ones(name, gamma, expected, places):
    values = WORLDS[name].true_values(gamma)[list(expected)]
    assert values.to_dict() == approx(expected, abs=0.5 * 10**-places)


def test_the_four_by_three_world_matches_russell_and_norvigs_table():
    published = {
        3: [0.812, 0.868, 0.918, 1],
        2: [0.762, None, 0.660, -1],
        1: [0.705, 0.655, 0.611, 0.388],
    }
    expected = {
        f"({column}, {row})": value
        for row, values in published.items()
        for column, value in enumerate(values, 1)
        if value is not None
    }
    world = WORLDS["four-by-three"]
    assert world.true_values(1).to_dict() == approx(expected, abs=0.0005)
    assert set(world.sample(100).labels) == set(expected)
    assert world.sample(1).state_fields == ("column", "row")


def test_links_may_ask_for_as_many_episodes_as_they_always_could():
    most = {"random-walk": 54, "student": 28, "loop": 48, "gridworld": 26, "blackjack": 314}
    assert {name: WORLDS[name].most_episodes / 10_000 for name in most} == most


@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
class TestEachWorld:
    def test_the_moves_from_each_state_have_probability_1(self, world):
        totals = Counter()
        for move in world.moves():
            totals[move.state] += move.probability
        assert list(totals.values()) == approx([1] * len(totals), abs=1e-12)

    def test_estimates_converge_on_the_true_values(self, world):
        table = estimate(world.sample(100_000 if world.fields else 20_000), 0.95).table()
        true = world.true_values(0.95)
        assert table.index.tolist() == true.index.tolist()
        assert world.featured in true
        assert (abs(table["value"] - true) <= 4.5 * table["standard_error"] + 1e-9).all()

    def test_more_episodes_extend_the_same_run(self, world):
        longer = list(world.sample(300, seed=7))
        assert list(world.sample(1, seed=7)) == longer[:1]
        assert list(world.sample(100, seed=7, skip=200)) == longer[200:]
        assert list(world.sample(300, seed=8)) != longer


# Links name a run by its world and seed, so these must never change.
PINNED = {
    "random-walk": "0a37cf04b17804ec",
    "student": "4098cb38f9dcdc87",
    "loop": "bcd85f7ec9ceb6ce",
    "gridworld": "98c126abf633baf4",
    "four-by-three": "714a8d0a5149a7ba",
    "blackjack": "c5c1a70913d5461e",
}


@pytest.mark.parametrize("name", WORLDS)
def test_seeded_runs_keep_their_meaning(name):
    run = [list(WORLDS[name].sample(1000, seed)) for seed in (0, 2**32 - 1)]
    assert hashlib.sha256(repr(run).encode()).hexdigest()[:16] == PINNED[name]


def test_blackjack_starts_follow_a_real_deal():
    episodes = WORLDS["blackjack"].sample(200_000)
    starts = np.array(episodes.labels)[episodes.codes[episodes.offsets[:-1]]]
    assert len(episodes.labels) == 200
    # A soft 12 is two aces, and a dealer's ten is four ranks of thirteen.
    assert np.mean([s.startswith("(12,") and "True" in s for s in starts]) == approx(
        1 / 169, rel=0.1
    )
    assert np.mean([", 10," in s for s in starts]) == approx(4 / 13, rel=0.02)


@pytest.mark.parametrize(("n", "seed"), [(10**9, 0), (-1, 0), (1.5, 0), (1, -1)])
def test_too_many_episodes_or_a_bad_seed_are_refused(n, seed):
    with pytest.raises(EpisodeError, match="must be a whole number"):
        WORLDS["loop"].sample(n, seed)
