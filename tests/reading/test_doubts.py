"""What may mean something else gives no episodes until the user has accepted how it was read."""

import pytest

from mcfv.reading import Ambiguous, Options, load

COUNTED = "ep,s,r,{}\n1,A,0,1\n1,B,0,1\n2,B,1,3"
AS_WRITTEN = [[("A", 0), ("B", 0)], [("B", 1)]]
DOUBTS = [
    *((COUNTED.format(name), "how often", AS_WRITTEN) for name in ("count", "weight", "freq", "n")),
    (
        '[{"s": ["A", "B"], "r": [0, 0], "count": 1}, {"s": ["B"], "r": [1], "count": 3}]',
        "how often",
        AS_WRITTEN,
    ),
    ("CS-234\nA+1 -> B+2", "If it is a remark", [[("CS", -234)], [("A", 1), ("B", 2)]]),
    ("A, 1, B, 2\nBarto, 2018", "If it is a remark", [[("A", 1), ("B", 2)], [("Barto", 2018)]]),
    ("gamma, 0.9\nA, 1, B, 2", "If it gives γ", [[("gamma", 0.9)], [("A", 1), ("B", 2)]]),
    ("ep,s,r\n1,A,1\n11,B,2\n2,B,3", 'Line 3: "11"', [[("A", 1)], [("B", 2)], [("B", 3)]]),
    ("A+1 -> B3\nB+2", "lost its sign", [[("A", 1)], [("B", 2)]]),
]


@pytest.mark.parametrize(("text", "words", "episodes"), DOUBTS, ids=[case[0] for case in DOUBTS])
def test_a_doubt_is_a_question_and_once_accepted_a_notice(text, words, episodes):
    with pytest.raises(Ambiguous, match=words) as caught:
        load([("", text)])
    ((_, answer),) = caught.value.choices
    reading = load([("", text)], answer)
    assert answer == Options(doubts="accept")
    assert list(reading.episodes) == episodes
    assert caught.value.question == " ".join(reading.doubts)
    assert set(reading.doubts) <= set(reading.notices)


def test_one_question_holds_the_doubts_of_all_files():
    with pytest.raises(Ambiguous, match=r'^"a": Line 1 .*"b": "count" is not used'):
        load([("a", "A+1 -> B3\nB+2"), ("b", COUNTED.format("count"))])


@pytest.mark.parametrize("ids", ["1,2,3", "3,1,2", "1,5,9", "7,3,4"])
def test_ids_need_not_count_up(ids):
    rows = "".join(f"{each},A,1\n" for each in ids.split(","))
    assert len(load([("", f"ep,s,r\n{rows}")]).episodes) == 3
