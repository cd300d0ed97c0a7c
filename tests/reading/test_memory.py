"""Data as programs hold it goes through the same rows, options and questions as files."""

import io
import json
from collections import namedtuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import mcfv
from mcfv.reading import Ambiguous, Options, ReadError, load
from mcfv.results.export import to_json

TWO = [[("A", 1), ("B", -2)], [("B", 0.5)]]
FRAME = pd.DataFrame({"episode": [1, 1, 2], "state": ["A", "B", "B"], "reward": [1, -2, 0.5]})
Step = namedtuple("Step", "reward state")


def npz(**arrays):
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        FRAME,
        FRAME.set_index("episode"),
        FRAME.astype({"state": "category", "episode": "category", "reward": "float32"}),
        FRAME.astype({"state": object, "episode": float, "reward": object}),
        FRAME.convert_dtypes(),
        FRAME.convert_dtypes(dtype_backend="pyarrow"),
        FRAME.assign(episode=["x", "x", "y"], info=[{}, {"p": 1}, None], at=pd.Timestamp(0)),
        pa.table(FRAME),
        pd.DataFrame({"id": [7, 8], "path": ["A, 1, B, -2", "B, 0.5"]}),
        FRAME.to_records(index=False),
        FRAME.to_dict("list"),
        FRAME.to_dict("records"),
        {name: column.to_numpy() for name, column in FRAME.items()},
        [frame.drop(columns="episode") for _, frame in FRAME.groupby("episode")],
        FRAME.groupby("episode").agg(list),
        {"states": [["A", "B", "end"], ["B"]], "rewards": [[1, -2], [0.5]]},
        [{"states": ["A", "B"], "rewards": np.array([1, -2])}, {"states": ["B"], "rewards": [0.5]}],
        [[("A", 0, 1), ("B", 1, -2)], [], [("B", 0, 0.5)]],
        [("A", 0, 1, "B", False), ("B", 1, -2, "T", True), ("B", 0, 0.5, "T", np.True_)],
        [[{"s": s, "r": r} for s, r in episode] for episode in TWO],
        [[Step(r, s) for s, r in episode] for episode in TWO],
        [[("A", 0, 1), ("B", 0, -2), ("end", None, None)], [("B", 0, 0.5)]],
        npz(episode=[1, 1, 2], state=["A", "B", "B"], reward=[1, -2, 0.5], gamma_unused=3),
        npz(state=["A", "B", "B"], reward=[[1], [-2], [0.5]], episode_starts=[1, 0, 1]),
    ],
    ids=lambda data: type(data).__name__,
)
def test_every_way_to_hold_episodes_gives_the_same_ones(data):
    assert list(mcfv.read(data)) == list(mcfv.parse(data)) == TWO
    assert mcfv.estimate(data, 1).values.to_dict() == {"A": -1, "B": -0.75}


def test_arrays_and_their_plain_forms_name_the_same_states():
    rows = np.array([[0, 1], [2, 3], [0, 1]])
    steps = {"reward": [1, 2, 4], "done": [0, 0, 1]}
    for states in rows, list(rows), rows.tolist(), list(map(tuple, rows)):
        result = mcfv.estimate({"state": states, **steps}, 1)
        assert (result[0, 1], result[np.array([2, 3])]) == (7, 6)


def test_several_state_columns_make_a_tuple_and_name_its_fields():
    frame = pd.DataFrame({"x": [1, 2], "up": [True, False], "reward": [1, 2], "episode": 1})
    episodes = mcfv.read(frame, state=["x", "up"])
    assert (episodes.labels, episodes.state_fields) == (("(1, True)", "(2, False)"), ("x", "up"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (FRAME.drop(columns="episode"), 'Nothing marks.*split="file"'),
        (FRAME.rename(columns={"state": "obs"}), "env.step"),
        ([[(0, 1, 7, 5), (3, 0, 2, 9)]], "Which of the 4 fields"),
    ],
)
def test_asks_as_it_does_of_files(data, message):
    with pytest.raises(Ambiguous, match=message):
        mcfv.estimate(data)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (FRAME.assign(reward=[np.nan, 1, 2]), "Row 0.*no reward"),
        (FRAME.assign(state=["A", None, "B"]), "Row 1.*no state"),
        (FRAME.assign(state=[1, np.nan, 2]), "Row 1.*no state"),
        (FRAME.assign(reward=[1, np.inf, 2]), "not a finite number"),
        (FRAME[:0], "no episodes"),
        ({"state": [1, 2], "reward": [1, 2, 3]}, "does not match"),
        ({"state": np.ones((4, 2)), "reward": np.ones((4, 2))}, "more than one dimension"),
        ([[("A", 0, 1), ("B", 2)]], "from 2 to 3 fields"),
        (npz(episodes=np.array([{}], object)), "Python objects, which are never opened"),
        ([{"s": [1], "r": [1], "count": n} for n in (1, 3)], "how often each episode"),
        ([[("A", 1)], 7], "Each episode must be a list"),
        ([[("A", 1)], [{"s": "A", "r": 1}]], "Each step must be a tuple, or each a dict"),
        ([{"s": [1], "r": [1]}, {"s": [1]}], "the same keys"),
        ([{"s": [1], "r": [1]}, {"s": 1, "r": [1]}], '"s" is a list in some episodes'),
        ({"s": "A", "r": 1}, "must hold lists"),
        ([[], []], "no episodes"),
        (7, "holds no episodes"),
    ],
    ids=str,
)
def test_refuses_with_the_cause(data, message):
    with pytest.raises(ReadError, match=message):
        mcfv.read(data)


def test_a_step_that_is_both_terminated_and_truncated_has_ended():
    flags = {"terminated": [0, 1, 0], "truncated": [0, 1, 1]}
    assert load([("", FRAME.assign(**flags))]).episodes.cut_off.tolist() == [False, True]


@pytest.mark.parametrize("hold", [list, json.dumps])
def test_flags_may_stand_beside_each_episodes_lists(hold):
    ways = [(True, True), (False, True), (True, False)]
    data = [{"s": ["A"], "r": [1], "terminated": end, "truncated": cut} for end, cut in ways]
    assert load([("", hold(data))]).episodes.cut_off.tolist() == [False, True, False]


def test_downloaded_episodes_keep_which_were_cut_off():
    episodes = load([("", FRAME.assign(truncated=[0, 1, 0]))]).episodes
    again = load([("", to_json(episodes))]).episodes
    assert (list(again), again.cut_off.tolist()) == (TWO, [True, False])


def test_a_heap_of_episodes_at_the_longest_length_can_be_marked_as_cut_off():
    data = [[(0, 0, 1)] * length for length in (3, 9, 17, 20, 20, 20, 20, 20)]
    (notice,) = load([("", data)]).notices
    assert ("5 episodes stop at exactly 20" in notice, notice.offer[1]) == (
        True,
        {"time_limit": 20},
    )
    marked = load([("", data)], Options(time_limit=20)).episodes
    assert marked.cut_off.tolist() == [False] * 3 + [True] * 5
    assert load([("", data[:5])]).notices == ()


def test_bins_are_of_equal_width_and_are_offered_for_continuous_states():
    states = [(k / 10, k % 2, 100.0 - k) for k in range(41)]
    data = {"state": states, "reward": [1] * 41, "episode": [1] * 41}
    assert load([("", data)]).notices[0].offer[1] == {"bins": 10}
    (episode,) = mcfv.read(data, bins=2)
    assert [episode[k][0] for k in (0, 19, 21, 40)] == [
        "(1.0, 0, 90)",
        "(1.0, 1, 90)",
        "(3.0, 1, 70)",
        "(3.0, 0, 70)",
    ]
    with pytest.raises(ReadError, match="bins needs states that are numbers"):
        mcfv.read(FRAME, bins=2)
