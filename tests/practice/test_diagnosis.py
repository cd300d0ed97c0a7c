import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcfv import diagnose
from mcfv.practice import AnswerError
from mcfv.practice.answers import read_values
from tests.oracle import CLASSIC, FIVE


def status(value, typed):
    return diagnose([[("A", value)]], 1, {"A": typed}).marks[0].status


@pytest.mark.parametrize(
    ("value", "typed", "expected"),
    [
        (8.0264, "8.03", "right"),
        (8.0264, "8.02", "right"),
        (8.0264, "8,026", "right"),
        (8.0264, "8", "close"),
        (8.0264, "8.0", "close"),
        (8.0264, "8.025", "close"),
        (8.0264, "9", "wrong"),
        (8.03, "8.02", "close"),
        (8.03, "8.04", "close"),
        (0.1 + 0.2, "0.31", "wrong"),
        (0.1 + 0.2, "0.29999999999999993", "right"),
        (8, "8", "right"),
        (0.4, "0", "wrong"),
        (-1 / 3, "−1 / 3", "right"),
        (0.335, "1/3", "close"),
        (1.5e-7, "1.5e-07", "right"),
        (1.5e-7, "1.7e-07", "wrong"),
    ],
)
def test_a_value_matches_strictly_within_one_unit_of_its_last_place(value, typed, expected):
    assert status(value, typed) == expected


def test_a_large_reward_elsewhere_does_not_loosen_the_match():
    assert not diagnose([[("A", 1)], [("B", 1e15)]], 1, "A = 2").correct


def test_rounding_error_around_zero_is_accepted():
    assert diagnose([[("A", 0.1), ("B", 0.2), ("C", -0.3)]], 1, "A = 5.551115123125783e-17").correct


@pytest.mark.parametrize(
    "text",
    [
        "V[A]=1.5, V[B]=-2.0",
        "V(A) = 3/2; V(B) = −2.",
        "A=1,5, B=-2",
        "V(A) = (1 + 2) / 2 = 1.5, V(B) = -4/2 = -2",
        "A=1.5,B=-2",
        "A = 1.5 B = -2",
        "v_π(A) ≈ 1.5\nv_π(B) ≈ -2",
        "A: 1,5\r\nB: -2",
        "A 1.5\nB -2",
        "A\t1,5\nB\t-2",
        "state\nA    1.5\nB   -2.0\nName: value, dtype: float64",
        '{\n  "A": 1.5,\n  "B": -2\n}',
        "V = {'A': np.float64(1.5), np.str_('B'): np.float64(-2.0)}",
        "defaultdict(<class 'float'>, {'A': 1.5, 'B': -2.0})",
        "defaultdict(<function f.<locals>.<lambda> at 0x7f>, {'A': 1.5, 'B': -2.0})",
        "V['A'] = 1.5, V['B'] = -2",
        "Values:\nState A: 1.5\nState B: -2",
    ],
)
def test_answers_are_read_as_typed_or_printed(text):
    verdict = diagnose([[("A", 1.5)], [("B", -2)]], 1, text)
    assert [(mark.name, mark.status) for mark in verdict.marks] == [("A", "right"), ("B", "right")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{0:1,1:2}", {"0": 1, "1": 2}),
        ("0=1/2 -1=3", {"0": 0.5, "-1": 3}),
        ("0=1,5,1=2", {"0": 1.5, "1": 2}),
        ("{(0,1): 2, (1, 1): 3}", {"(0, 1)": 2, "(1, 1)": 3}),
        ("V[(0, 1)]=2, V(1, 1) = 3, V((2,2)) = 4", {"(0, 1)": 2, "(1, 1)": 3, "(2, 2)": 4}),
        ("V[=1+1]=2, V[a, b]=3", {"=1+1": 2, "a, b": 3}),
    ],
)
def test_numbers_and_tuples_can_be_names(text, expected):
    assert {name: typed.value for name, typed in read_values(text).items()} == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Z = 1", "no state 'Z'. The states are A, B"),
        ("A = eight", "'eight' is not a number"),
        ("A = nan", "not a number"),
        ("A = 1/0", "not a number"),
        ("A = 1 + 2", "Can't read"),
        ("8.03, 8.41", "'8.03, 8.41'. Give only values, each with its name"),
        ("A = 1, A = 2", "two different values"),
        ("T = 0", "no value to check"),
        ("", "no value to check"),
    ],
)
def test_what_cannot_be_checked_gets_a_plain_message(text, cause):
    with pytest.raises(AnswerError, match=cause):
        diagnose(FIVE, 0.9, text)


@given(st.text("AB01 ,.=:/-e[](){}'V\n", max_size=25), st.sampled_from(["first", "returns"]))
def test_any_text_gives_a_verdict_or_a_message(text, task):
    try:
        outcome = diagnose(FIVE, 0.9, text, task).headline
    except AnswerError as error:
        outcome = str(error)
    assert outcome.endswith(".")


def test_a_zero_for_a_terminal_state_and_a_partial_answer_are_accepted_with_notes():
    verdict = diagnose(FIVE, 0.9, "A = 8.03, end = 0")
    assert verdict.correct
    assert "The 0 for end is accepted" in verdict.notes[0]
    assert verdict.notes[1] == "You gave 1 of the 2 values."


def test_a_mistake_shows_where_it_first_departs():
    (found,) = diagnose(FIVE, 0.9, {"A": "6.91", "B": "1.6"}).mistakes
    assert (found.name, found.episode, found.step, found.state) == ("last-visit", 1, 0, "A")
    assert (found.right, found.mistaken) == ("G = 9.668 joins the average", "Not counted")


def test_when_several_mistakes_fit_the_commonest_is_first():
    names = [found.name for found in diagnose(FIVE, 0.9, "B = 1.6").mistakes]
    assert names == ["last-visit", "skipped-repeat-rewards"]


def test_no_mistake_is_named_unless_it_gives_every_value():
    verdict = diagnose(FIVE, 0.9, "A = 6.91, B = 8.41")
    assert [mark.status for mark in verdict.marks] == ["wrong", "right"]
    assert verdict.mistakes == ()
    assert "no known mistake" in verdict.headline


def test_an_answer_for_another_usual_gamma_is_told_that_first():
    assert diagnose(CLASSIC, 0.99, "A = 1, B = -2.5").headline.endswith("right for γ = 1.")


def test_an_answer_that_only_just_matches_is_told_what_it_fits_exactly():
    episodes = [[("A", 1), ("B", 0.8)]]  # 1.792, or 1.8 with no discount
    assert "only just matches" in diagnose(episodes, 0.99, "A = 1.80").notes[0]
    assert "only just" not in " ".join(diagnose(episodes, 0.99, "A = 1.79").notes)


def test_a_right_answer_says_when_the_data_hides_common_mistakes():
    verdict = diagnose([[("A", 1), ("B", 2)]], 1, "A = 3, B = 2")
    assert verdict.correct
    assert {"last-visit", "no-discount"} <= {mistake.name for mistake in verdict.untested}
    assert "γ is 1 and no state is revisited" in verdict.notes[0]
    assert diagnose(FIVE, 0.9, "A = 8.03, B = 8.41").untested == ()


def test_every_visit_values_are_checked_too():
    assert diagnose(CLASSIC, 1, "A = 1/2, B = -11/4", "every").correct
    assert diagnose(CLASSIC, 1, "A = 1, B = -2.5", "every").mistakes[0].name == "first-visit"


@pytest.mark.parametrize(
    "text",
    [
        "-1.25, 1.5, -3",
        "[-1.25,1.5,-3,0]",
        "-1,25; 1,5; -3",
        "array([-1.25,  1.5 , -3.  ])",
        "G = [-1.25, 1.5, -3]",
        "G₀ = −1.25, G_1 = 1.5, G(2) = -3",
    ],
)
def test_an_episodes_returns_are_a_list_or_named(text):
    verdict = diagnose(CLASSIC, 0.5, text, "returns", 2)
    assert [mark.status for mark in verdict.marks] == ["right"] * 3


def test_a_mistake_in_returns_names_the_episode_asked_about():
    (found,) = diagnose(CLASSIC, 0.5, [-1.25, 0.75, -0.75], "returns", 2).mistakes
    assert (found.name, found.episode, found.step) == ("discount-from-start", 2, 1)
    assert (found.right, found.mistaken) == ("G = 1.5", "G = 0.75")
