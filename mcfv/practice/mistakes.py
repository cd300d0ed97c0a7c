"""The mistakes that learners make. Each changes one thing in the right computation."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, Self, TypeAlias

import numpy as np

from mcfv.episodes import Episodes, Flags, Floats, Ints
from mcfv.estimation import Estimate, estimate
from mcfv.returns import discounted_returns, find_visits, first_visits

Task: TypeAlias = Literal["first", "every", "returns"]
TASKS: dict[Task, str] = {
    "first": "First-visit values",
    "every": "Every-visit values",
    "returns": "One episode's returns",
}


def estimate_for(episodes: Episodes, gamma: float, task: Task) -> Estimate:
    """The estimate that answers a task. When returns are asked for, every step counts."""
    return estimate(episodes, gamma, "first" if task == "first" else "every")


@dataclass(frozen=True, eq=False)
class Work:
    """A computation, right or wrong: a return for each step, and which of them are averaged."""

    episodes: Episodes
    gamma: float
    returns: Floats
    counted: Flags
    divisor: Ints | None = None
    """What each state's sum is divided by, if not by the number of its returns."""

    @classmethod
    def right(cls, episodes: Episodes, gamma: float, task: Task) -> Self:
        result = estimate_for(episodes, gamma, task)
        counted = find_visits(episodes, result.visits).counted
        return cls(episodes, result.gamma, result.returns, counted)

    def answer(self, task: Task) -> Floats:
        """The returns by step, or the values by state (NaN where nothing was averaged)."""
        if task == "returns":
            return self.returns
        sums = np.bincount(self.episodes.codes, self.returns * self.counted)
        n = self.n if self.divisor is None else self.divisor
        return sums / np.where(n, n, np.nan)

    @property
    def n(self) -> Ints:
        return np.bincount(self.episodes.codes[self.counted], minlength=len(self.episodes.labels))

    @property
    def start(self) -> Ints:
        """For each step, where its episode starts."""
        return np.repeat(self.episodes.offsets[:-1], self.episodes.lengths)

    @property
    def k(self) -> Ints:
        """Each step's place in its episode."""
        return np.arange(self.episodes.n_steps) - self.start

    def returns_of(self, rewards: Floats) -> Floats:
        return discounted_returns(rewards, self.episodes.offsets, self.gamma)


@dataclass(frozen=True)
class Mistake:
    name: str
    title: str
    explanation: str
    make: Callable[[Work], Work] = field(repr=False)
    """The right work, with this mistake in it."""
    tasks: tuple[Task, ...] = field(default=("first", "every", "returns"), repr=False)


def _last_visits(w: Work) -> Work:
    backwards = first_visits(w.episodes.codes[::-1], w.episodes.lengths[::-1])
    return replace(w, counted=backwards[::-1])


def _repeat_rewards_skipped(w: Work) -> Work:
    w = _last_visits(w)
    kept = np.flatnonzero(w.counted)
    offsets = kept.searchsorted(w.episodes.offsets)
    returns = np.zeros(w.episodes.n_steps)
    returns[kept] = discounted_returns(w.episodes.rewards[kept], offsets, w.gamma)
    return replace(w, returns=returns)


def _own_reward_skipped(w: Work) -> Work:
    return replace(w, returns=np.roll(np.where(w.k == 0, 0.0, w.returns), -1))


def _last_reward_dropped(w: Work) -> Work:
    return replace(w, returns=w.returns_of(np.where(np.roll(w.k, -1), w.episodes.rewards, 0.0)))


def _past_rewards(w: Work) -> Work:
    offsets = w.episodes.n_steps - w.episodes.offsets[::-1]
    return replace(w, returns=discounted_returns(w.episodes.rewards[::-1], offsets, w.gamma)[::-1])


def _return_not_reset(w: Work) -> Work:
    # The same as one long episode, made of the last episode, then the one before it, and so on.
    order = (-w.start).argsort(kind="stable")
    returns = np.empty(len(order))
    returns[order] = discounted_returns(w.episodes.rewards[order], np.r_[0, len(order)], w.gamma)
    return replace(w, returns=returns)


def _seen_not_reset(w: Work) -> Work:
    return replace(w, counted=first_visits(w.episodes.codes, np.array([w.episodes.n_steps])))


# The commonest come first.
MISTAKES = (
    Mistake(
        "last-visit",
        "Last visits, not first visits",
        "A backward loop with a “seen” set meets each state's last visit first, and keeps that.",
        _last_visits,
        ("first",),
    ),
    Mistake(
        "skipped-repeat-rewards",
        "Rewards of repeated states left out",
        "G is updated only inside the “not seen yet” test of a backward loop, so only last visits "
        "count and the other steps' rewards are lost.",
        _repeat_rewards_skipped,
        ("first",),
    ),
    Mistake(
        "every-visit",
        "Every visit counted",
        "Averaging the returns after all visits is a valid method, but another one: first-visit "
        "takes one return per state from each episode.",
        lambda w: replace(w, counted=find_visits(w.episodes, "every").counted),
        ("first",),
    ),
    Mistake(
        "first-visit",
        "Only first visits counted",
        "That is a valid method, but another one: every-visit also averages the repeats' returns.",
        lambda w: replace(w, counted=find_visits(w.episodes, "first").counted),
        ("every",),
    ),
    Mistake(
        "own-reward-skipped",
        "The step's own reward left out",
        "The reward after a state is earned on leaving it, so it is the first term of its return.",
        _own_reward_skipped,
    ),
    Mistake(
        "no-discount",
        "No discount",
        "The rewards were added as they stand, but one that is n steps later is multiplied by γⁿ.",
        lambda w: replace(w, returns=estimate(w.episodes, 1).returns),
    ),
    Mistake(
        "discount-from-start",
        "Discount counted from the episode's start",
        "The power of γ counts from step 0, but it should start again at the step being valued.",
        lambda w: replace(w, returns=w.gamma**w.k * w.returns),
    ),
    Mistake(
        "first-reward-discounted",
        "The first reward discounted too",
        "The power of γ starts at 1, but a step's own reward counts in full.",
        lambda w: replace(w, returns=w.gamma * w.returns),
    ),
    Mistake(
        "last-reward-dropped",
        "The last reward left out",
        "The sum stops one step early, so the reward that ends the episode is missing.",
        _last_reward_dropped,
    ),
    Mistake(
        "past-rewards",
        "Past rewards, not future ones",
        "G was built up going forwards, so it sums the rewards so far instead of those to come.",
        _past_rewards,
    ),
    Mistake(
        "divided-by-all-episodes",
        "Divided by the number of episodes",
        "A state's sum is divided by its number of returns: an episode without it is not a 0.",
        lambda w: replace(w, divisor=np.full_like(w.n, len(w.episodes))),
        ("first", "every"),
    ),
    Mistake(
        "count-starts-at-one",
        "The count starts at 1",
        "Starting N at 1, often to avoid dividing by zero, makes every divisor one too large.",
        lambda w: replace(w, divisor=w.n + 1),
        ("first", "every"),
    ),
    Mistake(
        "start-state-only",
        "Only the starting state updated",
        "An episode gives a return for every state that it visits, not just the one it starts in.",
        lambda w: replace(w, counted=w.k == 0),
        ("first", "every"),
    ),
    Mistake(
        "return-not-reset",
        "G carried between episodes",
        "G was not set back to 0, so each episode's returns include the previous episode's.",
        _return_not_reset,
        ("first", "every"),
    ),
    Mistake(
        "seen-not-reset",
        "The “seen” set carried between episodes",
        "It was not emptied, so each state got one return in all instead of one per episode.",
        _seen_not_reset,
        ("first",),
    ),
    Mistake(
        "whole-episode-return",
        "One return for the whole episode",
        "Every step was given G₀, but a return sums only the rewards from its own step on.",
        lambda w: replace(w, returns=w.returns[w.start]),
    ),
    Mistake(
        "immediate-reward",
        "The reward taken for the return",
        "Only the step's own reward was used, but a return also sums all the later ones.",
        lambda w: replace(w, returns=w.episodes.rewards),
    ),
)
