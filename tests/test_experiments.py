import numpy as np
import pytest
from pytest import approx

from mcfv import WORLDS, Episodes
from mcfv.episodes import MAX_STEPS
from mcfv.experiments import compare_methods, most_repeats, repeat_experiment, values_by_gamma
from tests import oracle


def test_values_by_gamma_run_from_0_to_1():
    sweep = values_by_gamma(Episodes.from_pairs(oracle.FIVE), ["B", "A"], "first")
    for gamma in 0, 0.5, 0.99, 1:
        assert sweep.loc[gamma].to_dict() == approx(oracle.values(oracle.FIVE, gamma))


def test_the_rms_error_covers_only_the_states_visited_so_far():
    episodes = Episodes.from_pairs([[("C", 0), ("D", 0), ("E", 1)], [("C", 0), ("B", 0), ("A", 0)]])
    errors = compare_methods(episodes, 1, 0.1, "C", WORLDS["random-walk"]).errors
    assert errors["First-visit"].tolist() == approx([(14 / 36 / 3) ** 0.5, (10 / 36 / 5) ** 0.5])
    assert errors["TD(0)"][1] == approx(((1 / 4 + 4 / 9 + (5 / 6 - 0.1) ** 2) / 3) ** 0.5)


def test_on_the_loop_every_visit_is_biased_and_starts_ahead_but_falls_behind():
    # The length L is geometric with mean 10 and variance 90. The estimates are L and (L + 1)/2.
    runs = repeat_experiment(WORLDS["loop"], 1, "s", 20, 5000)
    first, every = runs.xs("First-visit"), runs.xs("Every-visit")
    assert (first["mean"][1], every["mean"][1]) == approx((10, 5.5), rel=0.03)
    assert (first["mse"][1], every["mse"][1]) == approx((90, 42.75), rel=0.08)
    assert (first["mse"] < every["mse"])[first.index >= 5].all()


def test_each_run_is_its_own_block_of_episodes_and_counts_once_it_meets_the_state():
    world = WORLDS["random-walk"]
    episodes = list(world.sample(3 * 40, seed=2))
    runs = repeat_experiment(world, 0.9, "A", 3, 40, seed=2)
    for method, visits in ("First-visit", "first"), ("Every-visit", "every"):
        found = [oracle.values(episodes[i : i + 2], 0.9, visits) for i in range(0, 120, 3)]
        estimates = np.array([values["A"] for values in found if "A" in values])
        row = runs.loc[method, 2]
        assert (row["runs"], row["mean"]) == approx((len(estimates), estimates.mean()))
        assert row["mse"] == approx(((estimates - world.true_values(0.9)["A"]) ** 2).mean())


@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
def test_repeats_are_capped_by_the_step_limit(world):
    assert 100 < most_repeats(world, 1000) <= MAX_STEPS / 1000 / world.mean_length
