import random

import numpy as np
import pytest

from mcfv import diagnose
from tests.oracle import CLASSIC, FIVE
from tests.practice.planted import BACKWARD, TWO_PASS, homework, plant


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
    assert diagnose([[("A", 0.1), ("A", 0.2), ("A", -0.3)]], 1, "A = 5.551115123125783e-17").correct


@pytest.mark.parametrize(
    ("value", "typed", "expected"),
    [
        (503 / 120, "4.191666603088379", "right"),
        (503 / 120, "4.1916666", "right"),
        (503 / 120, "4.1917666", "close"),
        (123456.789, "123456.7890625", "right"),
        (10_000_000, "10000001", "close"),
    ],
)
def test_single_precision_error_is_accepted_and_no_more(value, typed, expected):
    assert status(value, typed) == expected


@pytest.mark.parametrize("n_episodes", [3, 100, 3000])
def test_a_right_program_in_float32_is_right(n_episodes):
    episodes = homework(random.Random(n_episodes), episodes=n_episodes)
    single = [[(state, np.float32(reward)) for state, reward in steps] for steps in episodes]
    for source in BACKWARD, TWO_PASS:
        values = plant(source, {})(single, np.float32(0.99))
        assert {type(value) for value in values.values()} == {np.float32}
        assert diagnose(episodes, 0.99, {s: float(v) for s, v in values.items()}).correct


@pytest.mark.parametrize("text", ["A = 4.19", "A = 4.19, b = 0, c = 0", "A = 4.19, B = nan"])
def test_some_of_the_values_are_only_right_so_far(text):
    verdict = diagnose([[("A", 4.19)], [("B", 1)], [("C", 2)]], 1, text)
    assert (verdict.correct, verdict.status, verdict.missing) == (False, "partial", ("B", "C"))
    assert verdict.headline.startswith("Right so far")
    assert verdict.notes[0] == "Missing: B, C."


def test_a_zero_for_a_terminal_state_is_accepted_with_a_note():
    verdict = diagnose(FIVE, 0.9, "A = 8.03, B = 8.41, end = 0")
    assert verdict.correct
    assert "The 0 for end is accepted" in verdict.notes[0]


def test_wrong_marks_come_first_when_not_all_can_be_shown():
    verdict = diagnose([[(s, 1)] for s in range(9)], 1, {s: 1 if s < 7 else 5 for s in range(8)})
    assert [mark.name for mark in verdict.marks_shown(2)] == ["7", "0"]
    assert verdict.tally == "7 right, 1 wrong, 1 missing"


def test_a_mistake_shows_where_it_first_departs():
    (found,) = diagnose(FIVE, 0.9, {"A": "6.91", "B": "1.6"}).mistakes
    assert (found.name, found.episode, found.step, found.state) == ("last-visit", 1, 0, "A")
    assert (found.right, found.mistaken) == ("G = 9.668 joins the average", "Not counted")


def test_when_several_mistakes_fit_the_commonest_is_first():
    names = [found.name for found in diagnose(FIVE, 0.9, "B = 1.6").mistakes]
    assert names[:2] == ["last-visit", "skipped-repeat-rewards"]


def test_no_mistake_is_named_unless_it_gives_every_value():
    verdict = diagnose(FIVE, 0.9, "A = 6.91, B = 8.41")
    assert [mark.status for mark in verdict.marks] == ["wrong", "right"]
    assert verdict.mistakes == ()
    assert "no known mistake" in verdict.headline


def test_an_answer_for_another_usual_gamma_is_told_that_first():
    assert diagnose(CLASSIC, 0.99, "A = 1, B = -2.5").headline.endswith("right for γ = 1.")


def test_an_answer_that_only_just_matches_is_told_what_it_fits_exactly():
    episodes = [[("A", 1), ("B", 0.8)]]  # 1.792, or 1.8 with no discount
    assert "only just matches" in diagnose(episodes, 0.99, "A = 1.80, B = 0.8").notes[0]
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


def test_a_mistake_in_returns_names_the_episode_asked_about():
    (found,) = diagnose(CLASSIC, 0.5, [-1.25, 0.75, -0.75], "returns", 2).mistakes
    assert (found.name, found.episode, found.step) == ("discount-from-start", 2, 1)
    assert (found.right, found.mistaken) == ("G = 1.5", "G = 0.75")


def test_returns_numbered_from_one_are_marked_by_their_order():
    verdict = diagnose([[("A", 1), ("B", 2), ("A", 4)]], 0.5, "G1=3 G2=4 G3=4", "returns")
    assert verdict.correct
    assert "count from 1" in verdict.notes[0]
