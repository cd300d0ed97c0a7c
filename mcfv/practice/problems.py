"""Problems to do by hand: numbered ones, on data where common mistakes show, and one's own."""

import random
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Self
from urllib.parse import quote_plus

import numpy as np

from mcfv.arithmetic import DEFAULT_NOTATION, Notation, exact
from mcfv.basics.progress import Progress, unwatched
from mcfv.episodes import Episodes, Floats, check_gamma
from mcfv.practice.answers import Answer
from mcfv.practice.diagnosis import diagnose
from mcfv.practice.links import LOCAL_APP, MAX_TEXT, as_text, link
from mcfv.practice.mistakes import MISTAKES
from mcfv.practice.verdict import Verdict
from mcfv.practice.work import TASKS, Task, Work

# Stored links name problems by level and number, so nothing that draws one may ever change.
_REWARDS = (-3, -2, -1, 1, 2, 3, 4, 5, 6)
_GAMMAS = (1.0, 0.99, 0.95, 0.9, 0.5)
_GAP = 0.025  # no typed number can match two values this far apart
_OF_DISCOUNT = ("no-discount", "discount-from-start", "first-reward-discounted")
_OF_RETURNS = (
    "own-reward-skipped",
    "last-reward-dropped",
    "past-rewards",
    "whole-episode-return",
    "immediate-reward",
)
_OF_VALUES = (
    *_OF_RETURNS,
    "last-visit",
    "divided-by-all-episodes",
    "count-starts-at-one",
    "start-state-only",
    "return-not-reset",
)
_OF_FIRST_VISITS = (*_OF_VALUES, "skipped-repeat-rewards", "every-visit", "seen-not-reset")

_ASKS: dict[Task, str] = {
    "first": "find each state's first-visit value.",
    "every": "find each state's every-visit value: the repeats' returns are averaged too.",
    "returns": "find the return from each step.",
}


@dataclass(frozen=True)
class Level:
    title: str
    task: Task
    gamma: float
    lengths: tuple[int, ...]
    exposes: tuple[str, ...]
    """The mistakes that give a wrong answer on each of its problems."""
    tells_mistakes_apart: bool = False


LEVELS = {
    1: Level("returns", "returns", 0.5, (4,), _OF_RETURNS + _OF_DISCOUNT),
    2: Level("first visits", "first", 1.0, (5, 3), _OF_FIRST_VISITS),
    3: Level("with a discount", "first", 0.5, (4, 4, 3), _OF_FIRST_VISITS + _OF_DISCOUNT, True),
    4: Level(
        "every visit", "every", 0.5, (4, 4), (*_OF_VALUES, *_OF_DISCOUNT, "first-visit"), True
    ),
    5: Level("with γ = 0.9", "first", 0.9, (4, 4, 3), _OF_FIRST_VISITS + _OF_DISCOUNT, True),
}


@dataclass(frozen=True)
class Problem:
    """A question about some episodes. If their returns are asked for, there is just one."""

    episodes: Episodes
    gamma: float
    task: Task
    episode: int = 1
    """The number that the first of the episodes goes by."""
    level: int | None = None
    number: int | None = None

    @classmethod
    def numbered(cls, level: int, number: int) -> Self:
        rules = LEVELS[level]
        return cls(make_problem(level, number), rules.gamma, rules.task, 1, level, number)

    @classmethod
    def own(cls, episodes: Episodes, gamma: float, task: Task = "first", episode: int = 1) -> Self:
        if task == "returns":
            return cls(episodes.only(episode), check_gamma(gamma), task, episode)
        return cls(episodes, check_gamma(gamma), task)

    @property
    def title(self) -> str:
        if self.level is None:
            return TASKS[self.task]
        return f"Level {self.level}, problem {self.number}"

    @property
    def question(self) -> str:
        return f"With γ = {exact(self.gamma)}, {_ASKS[self.task]}"

    def check(self, answer: Answer, progress: Progress = unwatched) -> Verdict:
        # A level chose its γ, so the learner is not warned about what that γ hides.
        harmless = () if self.level is None else _OF_DISCOUNT
        verdict = diagnose(
            self.episodes, self.gamma, answer, self.task, progress=progress, harmless=harmless
        )
        return verdict.about_episode(self.episode)

    def link(self, app: str = LOCAL_APP, notation: Notation = DEFAULT_NOTATION) -> str | None:
        """The problem on the Practice page, unless it has more episodes than a link can carry."""
        if self.level is not None:
            return link(app, "practice", {"level": self.level, "problem": self.number}, notation)
        return self._carrying_episodes(app, "practice", {"task": self.task}, notation)

    def explore_link(
        self, app: str = LOCAL_APP, notation: Notation = DEFAULT_NOTATION
    ) -> str | None:
        """Its episodes on the Explore page, with the same limit."""
        query: dict[str, object] = {"every": 1} if self.task == "every" else {}
        return self._carrying_episodes(app, "", query, notation)

    def _carrying_episodes(
        self, app: str, page: str, query: dict[str, object], notation: Notation
    ) -> str | None:
        if self.episodes.n_steps > MAX_TEXT:
            return None
        text = as_text(self.episodes)
        if len(quote_plus(text)) > MAX_TEXT:
            return None
        return link(app, page, {**query, "gamma": exact(self.gamma), "episodes": text}, notation)


@lru_cache(maxsize=256)
def make_problem(level: int, seed: int) -> Episodes:
    """The episodes of the problem that this level and seed name."""
    # Python keeps the stream of `random()` the same in every version, so links keep their meaning.
    draw = random.Random(3 * seed + level if level <= 3 else f"{level} {seed}").random
    while True:
        episodes = Episodes.from_pairs(
            [("ABC"[int(3 * draw())], _REWARDS[int(len(_REWARDS) * draw())]) for _ in range(length)]
            for length in LEVELS[level].lengths
        )
        if len(episodes.labels) == 3 and _exposes_mistakes(episodes, LEVELS[level]):
            return episodes


def _exposes_mistakes(episodes: Episodes, level: Level) -> bool:
    right = Work.right(episodes, level.gamma, level.task)
    answer = right.answer()
    mistaken = []
    for mistake in MISTAKES:
        if mistake.name in level.exposes:
            mistaken.append(mistake.make(right).answer())
            if not _differ(answer, mistaken[-1]):
                return False
    if level.tells_mistakes_apart and not all(_differ(*two) for two in combinations(mistaken, 2)):
        return False
    others = (right.discounting_by(gamma) for gamma in _GAMMAS if gamma != level.gamma)
    return all(_differ(answer, other.answer()) for other in others)


def _differ(a: Floats, b: Floats) -> bool:
    return bool(np.any(abs(a - b) > _GAP))
