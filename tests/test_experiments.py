import numpy as np
import pytest
from pytest import approx

from mcfv import WORLDS, EpisodeError, Episodes
from mcfv.charts.comparisons import errors_chart, repeats_chart
from mcfv.episodes import MAX_STEPS
from mcfv.experiments import (
    BOOK_STEP_SIZES,
    METHODS,
    average_errors,
    compare_methods,
    first_visit_ahead_from,
    most_repeats,
    repeat_experiment,
    values_by_gamma,
)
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
    assert first_visit_ahead_from(runs) in (4, 5)


def test_first_visit_is_never_ahead_where_no_state_is_visited_twice():
    runs = repeat_experiment(WORLDS["student"], 1, "Pass", 10, 100)
    assert first_visit_ahead_from(runs) is None


def test_errors_averaged_over_runs_agree_with_example_6_2():
    # Means of 1,000 runs of an independent loop. Each side has a standard error of up to 0.0016.
    expected = {
        ("TD(0)", 0.05): (0.110, 0.036),
        ("TD(0)", 0.1): (0.057, 0.055),
        ("Every-visit", 0.01): (0.183, 0.096),
        ("Every-visit", 0.04): (0.132, 0.105),
        ("First-visit", 0.04): (0.136, 0.058),
    }
    world, told = WORLDS["random-walk"], []
    sizes = {**BOOK_STEP_SIZES, "First-visit": [0.04]}
    errors = average_errors(world, 1, sizes, world.initial, 100, 1000, progress=told.append)
    for column, figures in expected.items():
        assert errors[column][[25, 100]].tolist() == approx(figures, abs=0.005)
    assert told == sorted(told)
    assert 0.5 < told[-1] < 1


@pytest.mark.parametrize(("name", "n"), [("student", 1), ("student", 130), ("blackjack", 7)])
def test_each_run_learns_as_it_would_alone_and_unvisited_states_keep_their_error(name, n):
    world = WORLDS[name]
    errors = average_errors(world, 0.9, dict.fromkeys(METHODS, (0.3, 0.1)), -2, n, 3, seed=4)
    for (method, alpha), line in errors.items():
        alone = []
        for run in range(3):
            episodes = world.sample(n, 4, skip=run * n)
            state = episodes.labels[0]
            final = compare_methods(episodes, 0.9, alpha, state, initial=-2, constant=True).final
            values = final[method].reindex(world.states, fill_value=-2)
            alone.append(((values - world.true_values(0.9)) ** 2).mean() ** 0.5)
        assert line[n] == approx(np.mean(alone))


@pytest.mark.parametrize(
    ("sizes", "initial", "n", "runs", "message"),
    [
        ({"TD(0)": []}, 0, 10, 10, "Give a step size"),
        ({"Sarsa": [0.1]}, 0, 10, 10, "Give a step size"),
        ({"TD(0)": [1.5]}, 0, 10, 10, "from 0 to 1"),
        ({"TD(0)": [0.1, 0.2, 0.3, 0.4, 0.5]}, 0, 10, 10, "at most 4"),
        ({"TD(0)": [0.1]}, np.nan, 10, 10, "starting value"),
        ({"TD(0)": [0.1]}, 0, 0, 10, "limits"),
        ({"TD(0)": [0.1]}, 0, 10**5, 10, "limits"),
        ({"TD(0)": [0.1]}, 0, 10, 10**5, "limits"),
    ],
)
def test_bad_settings_for_averaging_are_refused(sizes, initial, n, runs, message):
    with pytest.raises(EpisodeError, match=message):
        average_errors(WORLDS["loop"], 1, sizes, initial, n, runs)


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


def test_the_books_figure_has_a_line_of_its_own_colour_for_each_step_size():
    errors = average_errors(WORLDS["random-walk"], 1, BOOK_STEP_SIZES, 0.5, 100, 100)
    sentence, figure = errors_chart(errors, 100, False, 1)
    ends = figure.data["ends"].to_pydict()
    assert (ends["name"][0], ends["name"][-1]) == ("TD α=0.05", "MC α=0.04")
    assert ends["y"] == errors.loc[100].tolist()
    assert len(set(ends["colour"])) == 7
    assert "by TD(0) (α = 0.05)" in sentence


def test_the_bias_chart_marks_where_first_visit_gets_ahead():
    runs = repeat_experiment(WORLDS["loop"], 1, "s", 10, 20_000)
    sentence, figure = repeats_chart(runs, "s", 10, "mse", 1)
    assert sentence.endswith("First-visit is ahead from 5 episodes on.")
    assert figure.data["cursor"]["x"].to_pylist() == [5]
