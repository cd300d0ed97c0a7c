"""Small problems to do by hand, on data where each mistake shows."""

import random
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np

from mcfv.episodes import Episodes, Floats
from mcfv.practice.diagnosis import USUAL_GAMMAS
from mcfv.practice.mistakes import MISTAKES, Task, Work

_REWARDS = (-3, -2, -1, 1, 2, 3, 4, 5, 6)
_GAP = 0.025  # no typed number can match two values this far apart


@dataclass(frozen=True)
class Level:
    title: str
    question: str
    task: Task
    gamma: float
    lengths: tuple[int, ...]
    harmless: tuple[str, ...] = ()
    """The mistakes that make no difference at this level."""
    tells_mistakes_apart: bool = False


LEVELS = {
    1: Level("returns", "find the return from each step.", "returns", 0.5, (4,)),
    2: Level(
        "first visits",
        "find each state's first-visit value.",
        "first",
        1.0,
        (5, 3),
        harmless=("no-discount", "discount-from-start", "first-reward-discounted"),
    ),
    3: Level(
        "with a discount",
        "find each state's first-visit value.",
        "first",
        0.5,
        (4, 4, 3),
        tells_mistakes_apart=True,
    ),
}


@lru_cache(maxsize=64)
def make_problem(level: int, seed: int) -> Episodes:
    """The episodes of the problem that this level and seed name."""
    # Python keeps the stream of `random()` the same in every version, so links keep their meaning.
    draw = random.Random(3 * seed + level).random
    while True:
        episodes = Episodes.from_pairs(
            [("ABC"[int(3 * draw())], _REWARDS[int(len(_REWARDS) * draw())]) for _ in range(length)]
            for length in LEVELS[level].lengths
        )
        if len(episodes.labels) == 3 and _exposes_mistakes(episodes, LEVELS[level]):
            return episodes


def _exposes_mistakes(episodes: Episodes, level: Level) -> bool:
    right = Work.right(episodes, level.gamma, level.task)
    answer = right.answer(level.task)
    mistaken = []
    for mistake in MISTAKES:
        if level.task in mistake.tasks and mistake.name not in level.harmless:
            mistaken.append(mistake.make(right).answer(level.task))
            if not _differ(answer, mistaken[-1]):
                return False
    if level.tells_mistakes_apart and not all(_differ(*two) for two in combinations(mistaken, 2)):
        return False
    others = (Work.right(episodes, g, level.task) for g in USUAL_GAMMAS if g != level.gamma)
    return all(_differ(answer, other.answer(level.task)) for other in others)


def _differ(a: Floats, b: Floats) -> bool:
    return bool(np.any(abs(a - b) > _GAP))
