import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcfv
from mcfv.labels import clean_label
from mcfv.results.export import to_csv, to_json

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

AWKWARD = ["=1+1", "007", "NaN", "end", "(0, 1)", "gamma = 0.5", "# x", 'say "hi"', "]", "é→", "\\"]
LABELS = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=6).map(clean_label).filter(bool)
STEPS = st.tuples(LABELS, st.floats(-1e100, 1e100))


@given(st.lists(st.lists(STEPS, min_size=1, max_size=4), min_size=1, max_size=4))
def test_episodes_read_back_identically(pairs):
    assert list(mcfv.parse(to_json(mcfv.Episodes.from_pairs(pairs)).decode())) == pairs


def test_episode_files_in_format_1_keep_opening():
    stored = '[[["A",1],["(0, 1)",-2.5]],\n[["007",1e-7]]]\n'
    episodes = mcfv.parse(stored)
    assert list(episodes) == [[("A", 1), ("(0, 1)", -2.5)], [("007", 1e-7)]]
    assert to_json(episodes).decode() == stored


@pytest.mark.parametrize(
    ("state", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+A1", "'+A1"),
        ("-1+2", "'-1+2"),
        ("@x", "'@x"),
        ("-1", "-1"),
        ('a,"b', 'a,"b'),
    ],
)
def test_formulas_stay_text_and_negative_numbers_stay_numbers(state, cell):
    result = mcfv.estimate([[(state, -2.5)]], 1)
    for frame in result.table().reset_index(), result.steps(), result.history():
        (row,) = csv.DictReader(io.StringIO(to_csv(frame).decode()))
        assert row["state"] == cell
        assert row.get("value", row.get("return")) == "-2.5"
