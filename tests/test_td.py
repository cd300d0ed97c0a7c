import random

import numpy as np
import pytest
from hypothesis import given

from mcfv import Episodes, estimate
from mcfv.experiments.td import batch_td, learn, monte_carlo_updates, td_updates
from tests import oracle


def transitions(episodes):
    for episode in episodes:
        following = [str(state) for state, _ in episode[1:]] + ["(end)"]
        yield from ((str(s), r, after) for (s, r), after in zip(episode, following, strict=False))


@given(oracle.EPISODES.filter(any), oracle.GAMMAS)
def test_online_td_matches_the_textbook_loop_after_each_episode(pairs, gamma):
    episodes = Episodes.from_pairs(pairs)
    after = np.arange(len(episodes)) + 1
    curves, final = learn(td_updates(episodes, gamma), 0.1, 2, episodes.labels, after)
    values = {}
    for row, episode in zip(curves, filter(None, pairs), strict=True):
        for state, reward, following in transitions([episode]):
            old, later = (
                values.get(state, 2),
                0 if following == "(end)" else values.get(following, 2),
            )
            values[state] = old + 0.1 * (reward + gamma * later - old)
        expected = [values.get(state, np.nan) for state in episodes.labels]
        assert row.tolist() == pytest.approx(expected, nan_ok=True)
    assert final.to_dict() == pytest.approx(values)


@pytest.mark.parametrize(("visits", "a"), [("first", [4, 4, 3]), ("every", [3.5, 3.5, 2.75])])
def test_constant_alpha_monte_carlo_moves_towards_each_counted_return_in_turn(visits, a):
    # A's returns are 6 and 3 in the first episode, and 2 in the third. B's are 5, then 1.
    result = estimate([[("A", 1), ("B", 2), ("A", 3)], [("B", 1)], [("A", 2)]], 1, visits)
    curves, _ = learn(monte_carlo_updates(result), 0.5, 2, ["A", "B"], np.array([1, 2, 3]))
    assert curves.T.tolist() == [a, [3.5, 2.25, 2.25]]


def test_batch_td_on_example_6_4():
    values = batch_td(Episodes.from_pairs(oracle.EXAMPLE_6_4), 1)
    assert values.to_dict() == pytest.approx({"A": 0.75, "B": 0.75})


def line_walk(draw):
    states = [0]
    while states[-1] < 1_100:
        states.append(states[-1] + draw.choice([-1, 1, 1]))
    return [(state, draw.random()) for state in states]


@pytest.mark.parametrize(
    "make",
    [
        lambda draw: oracle.FIVE,
        lambda draw: [
            [(draw.randrange(3000), draw.random()) for _ in range(50)] for _ in range(300)
        ],
        lambda draw: [line_walk(draw) for _ in range(3)],
    ],
    ids=["small", "many states", "long chain"],
)
def test_batch_td_leaves_no_state_with_a_total_td_error(make):
    pairs = make(random.Random(0))
    values = batch_td(Episodes.from_pairs(pairs), 1).to_dict()
    errors = dict.fromkeys(values, 0)
    for state, reward, following in transitions(pairs):
        errors[state] += reward + values.get(following, 0) - values[state]
    assert list(errors.values()) == pytest.approx([0] * len(errors), abs=1e-6)


def test_td_does_not_take_a_cut_for_the_end():
    # A+1 → B+2 → end, and A+1 → B+7 → cut off
    episodes = Episodes.from_arrays([0, 1, 0, 1], [1, 2, 1, 7], [2, 2], "AB", [False, True])
    _, online = learn(td_updates(episodes, 1.0), 1.0, 0.0, ["A"], np.array([1, 2]))
    assert online.tolist() == batch_td(episodes, 1.0).tolist() == [3, 2]


def test_batch_td_leaves_a_state_with_no_update_at_its_start():
    episodes = Episodes.from_arrays([0, 1], [1, 7], [2], "AB", True)
    assert batch_td(episodes, 1.0, initial=0.5).tolist() == [1.5, 0.5]


def test_batch_td_has_no_answer_for_undiscounted_moves_that_only_go_round():
    episodes = Episodes.from_arrays([0, 0, 0], [1, 1, 1], [3], "A", True)
    assert batch_td(episodes, 1.0).isna().all()
    assert batch_td(episodes, 0.5).tolist() == [2]
