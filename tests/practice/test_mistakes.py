import itertools
import random

import pytest

from mcfv import Episodes, diagnose
from mcfv.practice import MISTAKES, Problem
from mcfv.practice.work import Work
from tests import oracle
from tests.oracle import FIVE
from tests.practice.plain_mistakes import plain
from tests.practice.planted import BACKWARD, BUGS, LINES, homework, plant

# V(A) and V(B) on FIVE at γ = 0.9.
TABLE = {
    "last-visit": (6.9067, 1.6),
    "skipped-repeat-rewards": (5.1, 1.6),
    "every-visit": (8.2618, 5.1904),
    "own-reward-skipped": (7.2516, 5.7834),
    "no-discount": (9.75, 9.4),
    "discount-from-start": (7.9362, 7.9089),
    "first-reward-discounted": (7.2238, 7.5646),
    "last-reward-dropped": (6.994, 7.1456),
    "past-rewards": (3.4575, 5.144),
    "divided-by-all-episodes": (6.4211, 8.4051),
    "count-starts-at-one": (6.4211, 7.0042),
    "start-state-only": (10.0686, 9.8695),
    "return-not-reset": (15.1791, 17.5243),
    "seen-not-reset": (9.668, 2.8),
    "whole-episode-return": (10.0362, 9.9889),
    "immediate-reward": (1.5, 3.2),
}
SLIPS = {
    "first-step-skipped": (1.9, 7.4288),
    "last-step-skipped": (6.9941, 7.1456),
    "book-index": (7.2516, 5.7834),
    "previous-reward": (9.0446, 8.831),
    "visit-test-one-short": (5.21, 5.6661),
    "next-state-credited": (9.2161, 9.7593),
    "whole-number-returns": (6.5, 7.2),
    "constant-step-size": (2.7491, 3.5991),
    "overwritten": (11.0397, 9.8),
    "never-divided": (32.1057, 42.0253),
    "last-visit+first-reward-discounted": (6.2161, 1.44),
    "last-visit+constant-step-size": (2.4026, 0.6822),
}
BY_NAME = {mistake.name: mistake for mistake in MISTAKES}


def names(episodes, gamma, answer, task="first"):
    return [found.name for found in diagnose(episodes, gamma, answer, task).mistakes]


def output(program, episodes, decimals):
    values = program(episodes, 0.9)
    return {s: f"{values.get(s, 0):.{decimals}f}" for steps in episodes for s, _ in steps}


@pytest.mark.parametrize("name", TABLE | SLIPS)
def test_each_mistake_is_named_for_its_figures(name):
    answer = dict(zip("AB", (TABLE | SLIPS)[name], strict=True))
    mistakes = diagnose(FIVE, 0.9, answer).mistakes
    assert name in [found.name for found in mistakes[: 1 if name in TABLE else None]]
    assert all(found.right != found.mistaken for found in mistakes)


@pytest.mark.parametrize("name", TABLE)
def test_each_common_mistake_agrees_with_its_plain_loop(name):
    draw = random.Random(name)
    for gamma in [0, 0.3, 0.9, 1] * 10:
        pairs = homework(draw, "ABCD", draw.randint(1, 5))
        episodes = Episodes.from_pairs(pairs)
        work = BY_NAME[name].make(Work.right(episodes, gamma, "first"))
        values = {state: work.value(code) for code, state in enumerate(episodes.labels)}
        found = {state: value for state, value in values.items() if value is not None}
        assert found == pytest.approx(plain(name, pairs, gamma))


@pytest.mark.parametrize(("name", "source", "changes"), BUGS, ids=[bug[0] for bug in BUGS])
def test_a_planted_bug_is_named(name, source, changes):
    episodes = homework(random.Random(3), range(10), 14)
    assert name in names(episodes, 0.9, output(plant(source, changes), episodes, 6))


def test_nine_in_ten_planted_pairs_with_a_common_mistake_are_named():
    draw = random.Random(0)
    pairs = [
        ({first, second}, {one: LINES[one][first], other: LINES[other][second]})
        for one, other in itertools.combinations(LINES, 2)
        for first, second in itertools.product(LINES[one], LINES[other])
        if first in TABLE or second in TABLE
    ]
    named = 0
    for planted, changes in draw.sample(pairs, 20):
        episodes = homework(draw, "ABCDE", 8)
        verdict = diagnose(episodes, 0.9, output(plant(BACKWARD, changes), episodes, 6))
        named += any(set(found.names) <= planted for found in verdict.mistakes)
    assert named >= 18


@pytest.mark.parametrize("size", [0.1, 0.005, 0.137, 1 / 3])
@pytest.mark.parametrize("loop", ["reversed(range(len(episode)))", "range(len(episode))"])
def test_a_step_size_is_fitted_whichever_way_every_visit_is_met(size, loop):
    changes = {
        "reversed(range(len(episode)))": loop,
        "rewards[t] + gamma * G": "sum(gamma**i * r for i, r in enumerate(rewards[t:]))",
        "s not in states[:t]": "True",
        "total[s] / N[s]": f"V[s] + {size} * (G - V[s])",
    }
    (found,) = diagnose(FIVE, 0.9, plant(BACKWARD, changes)(FIVE, 0.9)).mistakes
    assert found.names == ("every-visit", "constant-step-size")
    assert f"α = {str(size)[:6]}" in found.explanation


@pytest.mark.parametrize(
    ("name", "update"),
    [
        ("update-without-brackets", "V[s] + G - V[s] / N[s]"),
        ("halfway", "(V[s] + G) / 2 if N[s] > 1 else G"),
    ],
)
def test_a_wrong_running_mean_is_named_on_a_small_problem(name, update):
    problem = Problem.numbered(5, 1)
    answer = output(plant(BACKWARD, {"total[s] / N[s]": update}), list(problem.episodes), 4)
    assert problem.check(answer).mistakes[0].name == name


def test_reading_a_long_answer_reports_its_progress():
    shares, states = [], [f"s{i}" for i in range(2_000)]
    answer = ", ".join(f"{state} = 1" for state in states)
    assert diagnose([[(state, 1) for state in states]], 0, answer, progress=shares.append).correct
    assert (len(shares) > 1, shares == sorted(shares)) == (True, True)


def test_a_pair_is_named_only_with_enough_digits():
    assert names(FIVE, 0.9, "A = 6.2161, B = 1.4400")[0] == "last-visit+first-reward-discounted"
    assert names(FIVE, 0.9, "A = 6.22") == []


@pytest.mark.parametrize("decimals", [0, 1, 2])
def test_random_wrong_answers_get_no_name(decimals):
    draw = random.Random(decimals)
    for number in range(6):
        problem = Problem.numbered(5, number)
        right = oracle.values(list(problem.episodes), problem.gamma)
        answer = {state: round(draw.gauss(value, 2), decimals) for state, value in right.items()}
        assert problem.check(answer).mistakes == ()


def test_a_search_reports_its_progress():
    shares = []
    diagnose(FIVE, 0.9, "A = 1.234567, B = 7.654321", progress=shares.append)
    assert (shares == sorted(shares), shares[0] < 0.01, shares[-1]) == (True, True, 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("gamma", [0, 1e-300, 1])
def test_mistakes_that_overflow_or_count_nothing_are_passed_over(gamma):
    for episodes in [[("A", 1), ("B", 2)] * 600], [[("A", 1)], [("B", 0)]]:
        assert names(episodes[:1], gamma, "A = 0.123456789", "every") == []
        assert names(episodes, gamma, "A = 0.123456789, B = 9.87654321") == []
