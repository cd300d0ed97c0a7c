from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from mcfv import EpisodeError, Episodes, estimate


def labels(*states):
    return Episodes.from_pairs([[(state, 0) for state in states]]).labels


def test_numbers_sort_by_value_then_the_rest_naturally():
    expected = ("-10", "-1", "0.5", "2", "10", "1e3", "a", "B", "room-2", "room-10", "s2", "s10")
    assert labels(*reversed(expected)) == expected


@pytest.mark.parametrize(
    "states",
    [[(-2, 5), (-1, 0), (2, 9), (2, 10), (10, 0)], [("a", 2), ("a b", 1), ("ab", 1)]],
)
def test_tuples_sort_field_by_field(states):
    assert labels(*reversed(states)) == tuple(map(str, states))


def test_a_state_is_its_text():
    assert labels(1, "1", np.int64(1)) == ("1",)
    assert set(labels(1, 1.0, True, "007", 7)) == {"1", "1.0", "True", "007", "7"}
    assert set(labels((1, 1), (1, True), (1, 1.0))) == {"(1, 1)", "(1, True)", "(1, 1.0)"}
    assert set(labels(0.0, -0.0)) == {"0.0", "-0.0"}


def test_numpy_scalars_and_arrays_name_the_same_states_as_their_plain_forms():
    forms = (0, 1), [0, 1], np.array([0, 1]), np.array([0, 1], np.int8), (np.int64(0), np.int32(1))
    assert labels(*forms) == ("(0, 1)",)
    assert labels((np.int64(20), np.False_)) == ("(20, False)",)
    assert labels(np.float32(0.1), 0.1, np.array(0.1)) == ("0.1",)
    result = estimate([[(np.array([0, 1]), 3)]])
    assert [result[form] for form in forms] == [3] * 5


def test_arrays_that_numpy_would_print_alike_stay_apart():
    near = np.array([1.0, 2.0]), np.array([1.0 + 1e-12, 2.0]), np.array([1.0 + 2e-12, 2.0])
    assert len(labels(*near)) == len(labels(*[(array, 0) for array in near])) == 3


def test_a_label_kept_as_it_was_quoted_is_found_as_it_is():
    episodes = Episodes.from_arrays([0, 1], [1, 2], [1, 1], [" A", "A"])
    assert (estimate(episodes)[" A"], estimate(episodes)["A"]) == (1, 2)


def test_episodes_may_be_iterators_or_arrays_and_empty_ones_add_nothing():
    given = (
        zip("AB", [1, Fraction(1, 2)], strict=True),
        [],
        np.array([[3, 4]]),
        [("C", Decimal(2))],
    )
    expected = [[("A", 1.0), ("B", 0.5)], [("3", 4.0)], [("C", 2.0)]]
    assert list(Episodes.from_pairs(iter(given))) == expected


@pytest.mark.parametrize("reward", [float("nan"), float("inf"), 1.1e100, 10**400, "1", None, 1j])
def test_a_bad_reward_is_an_error_that_names_the_place(reward):
    with pytest.raises(EpisodeError, match="Episode 3, step 1: the reward"):
        Episodes.from_pairs([[("A", 1)], [], [("A", 1), ("B", reward)]])


@pytest.mark.parametrize("episodes", [[[("A", 1, 2)]], [[("A",)]], [("A", 1)], [5], "A, 1", None])
def test_anything_but_pairs_is_an_error(episodes):
    with pytest.raises(EpisodeError, match=r"\(state, reward\)"):
        Episodes.from_pairs(episodes)


@pytest.mark.parametrize("gamma", [-0.01, 1.01, float("nan"), "0.9", None])
def test_gamma_outside_0_to_1_is_an_error_even_with_no_episodes(gamma):
    with pytest.raises(EpisodeError, match="from 0 to 1"):
        estimate([], gamma)


def test_episodes_cannot_be_changed():
    episodes = Episodes.from_pairs([[("A", 1)]])
    with pytest.raises(ValueError, match="read-only"):
        episodes.rewards[0] = 2


def test_a_notebook_shows_the_first_episodes_and_labels_stay_text():
    episodes = Episodes.from_arrays([0] * 101, [1] * 101, [1, 50] + [1] * 50, ["<b>"], True)
    html = episodes._repr_html_()
    assert "<b>" not in html
    assert "<td>&lt;b&gt; +1 → cut off</td>" in html
    assert "+1 → … → cut off" in html
    assert "… and 42 more." in html
    assert "0 episodes" in Episodes.from_pairs([])._repr_html_()
