import math
import random

import pytest

from mcfv import Episodes, diagnose
from mcfv.practice.mistakes import MISTAKES, Work
from tests.oracle import FIVE
from tests.practice.plain_mistakes import plain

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
FIRST_VISIT_MISTAKES = [mistake for mistake in MISTAKES if "first" in mistake.tasks]


def test_the_table_lists_every_mistake():
    assert [mistake.name for mistake in FIRST_VISIT_MISTAKES] == list(TABLE)


@pytest.mark.parametrize("mistake", FIRST_VISIT_MISTAKES, ids=lambda mistake: mistake.name)
class TestEachMistake:
    def test_it_gives_the_tables_figures_and_is_named_for_them(self, mistake):
        work = mistake.make(Work.right(Episodes.from_pairs(FIVE), 0.9, "first"))
        assert work.answer("first").tolist() == pytest.approx(TABLE[mistake.name], abs=5.1e-5)
        verdict = diagnose(FIVE, 0.9, dict(zip("AB", TABLE[mistake.name], strict=True)))
        (finding,) = verdict.mistakes
        assert (verdict.correct, finding.name) == (False, mistake.name)
        assert finding.right != finding.mistaken

    def test_it_agrees_with_a_plain_loop_on_random_data(self, mistake):
        draw = random.Random(mistake.name)
        for gamma in [0, 0.3, 0.9, 1] * 10:
            pairs = [
                [(draw.choice("ABCD"), draw.randint(-5, 5)) for _ in range(draw.randint(1, 7))]
                for _ in range(draw.randint(1, 5))
            ]
            episodes = Episodes.from_pairs(pairs)
            values = mistake.make(Work.right(episodes, gamma, "first")).answer("first")
            found = {
                s: v for s, v in zip(episodes.labels, values, strict=True) if not math.isnan(v)
            }
            assert found == pytest.approx(plain(mistake.name, pairs, gamma))
