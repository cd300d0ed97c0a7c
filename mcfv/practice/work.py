"""Monte Carlo prediction as a row of independent choices, each of which can be made wrongly.

A program chooses the steps that it goes through, the visits that count, the reward that it takes,
how it discounts and sums, and how it averages. `Work` holds what each choice came to.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

import numpy as np

from mcfv.episodes import Episodes, Flags, Floats, Ints
from mcfv.estimation import Estimate, average, estimate
from mcfv.returns import discounted_returns
from mcfv.visits import first_visits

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
class Samples:
    """What a program has to average for one state."""

    work: "Work"
    visits: Ints
    """All the steps in the state."""
    steps: Ints
    """Those that count."""

    @property
    def n(self) -> int:
        return len(self.steps)

    @property
    def total(self) -> float:
        return float(self.work.returns[self.steps].sum())

    @property
    def returns(self) -> Floats:
        """The returns, in the order that the program meets them."""
        steps = self.steps
        if not self.work.forwards:
            steps = steps[self.work.mirror[steps].argsort(kind="stable")]
        return self.work.returns[steps]


def mean(samples: Samples) -> float:
    return samples.total / samples.n


@dataclass(frozen=True, eq=False)
class Work:
    """A computation, right or wrong. Its arrays have an item for each step."""

    episodes: Episodes
    gamma: float
    task: Task
    k: Ints
    """The step's place in its episode."""
    left: Ints
    """How many steps of its episode come after it."""
    mirror: Ints
    """The step that stands as far from the episode's end as this one does from its start."""
    summed: Flags
    """Whether the loop adds its reward."""
    offered: Flags
    """Whether the loop asks if its visit counts."""
    counted: Flags
    rewards: Floats
    returns: Floats
    average: Callable[[Samples], float] = mean
    step_size: float = 0.0
    forwards: bool = False
    """Whether an episode's returns reach the average first step first."""

    @classmethod
    def right(cls, episodes: Episodes, gamma: float, task: Task) -> Self:
        result = estimate_for(episodes, gamma, task)
        lengths = episodes.lengths
        start = episodes.offsets[:-1].repeat(lengths)
        k = np.arange(episodes.n_steps) - start
        left = lengths.repeat(lengths) - 1 - k
        everywhere = np.ones(episodes.n_steps, bool)
        return cls(
            episodes,
            result.gamma,
            task,
            k,
            left,
            mirror=start + left,
            summed=everywhere,
            offered=everywhere,
            counted=result.chosen.counted,
            rewards=episodes.rewards,
            returns=result.returns,
        )

    @property
    def previous(self) -> Ints:
        """The step that the index t - 1 gives: step 0 gets its episode's last."""
        return np.where(self.k > 0, np.arange(len(self.k)) - 1, self.mirror)

    @property
    def first_in_state(self) -> Ints:
        """The earliest step of its episode that is in the same state."""
        order = self.episodes.every_visit.by_state
        is_first = self.episodes.first_visits.counted[order]
        first = np.empty_like(order)
        first[order] = order[is_first][is_first.cumsum() - 1]
        return first

    def value(self, place: int) -> float | None:
        """A step's return if those are the task. Otherwise a state's value, if it got a return."""
        if self.task == "returns":
            return float(self.returns[place])
        samples = self.samples(place)
        return float(self.average(samples)) if samples.n else None

    def answer(self) -> Floats:
        """Every `value`, with NaN for None."""
        if self.task == "returns":
            return self.returns
        size = len(self.episodes.labels)
        if self.average is not mean:
            return np.array([self.value(code) for code in range(size)], float)
        codes = self.episodes.codes[self.counted]
        return average(self.returns[self.counted], codes, np.bincount(codes, minlength=size))

    def samples(self, code: int) -> Samples:
        visits = self.episodes.every_visit.of(code)
        return Samples(self, visits, visits[self.counted[visits]])

    def returns_of(self, rewards: Floats) -> Floats:
        """The returns of the backward loop, over the steps that it sums."""
        if self.summed.all():
            return discounted_returns(rewards, self.episodes.offsets, self.gamma)
        steps, returns = np.flatnonzero(self.summed), np.zeros(len(rewards))
        offsets = steps.searchsorted(self.episodes.offsets)
        returns[steps] = discounted_returns(rewards[steps], offsets, self.gamma)
        return returns

    def taking(self, rewards: Floats) -> Self:
        """The work with these rewards, and the returns that follow from them."""
        rewards = np.where(self.summed, rewards, 0.0)
        return replace(self, rewards=rewards, returns=self.returns_of(rewards))

    def discounting_by(self, gamma: float) -> Self:
        return replace(self, gamma=gamma).taking(self.rewards)

    def counting(self, visits: Flags) -> Self:
        return replace(self, counted=visits & self.offered)

    def going_through(self, steps: Flags) -> Self:
        """The work of a loop that reaches only these steps."""
        work = replace(self, summed=self.summed & steps, offered=self.offered & steps)
        return work.counting(self.counted).taking(self.rewards)

    def summing_only_counted(self) -> Self:
        """The work of a loop that updates G inside its first-visit test."""
        return self.going_through(self.counted)

    def unseen(self, backwards: bool = False) -> Flags:
        """The steps at which a “seen” set, new for each episode, first meets a state."""
        steps = np.flatnonzero(self.offered)
        lengths = np.diff(steps.searchsorted(self.episodes.offsets))
        if backwards:
            steps, lengths = steps[::-1], lengths[::-1]
        flags = np.zeros(self.episodes.n_steps, bool)
        flags[steps] = first_visits(self.episodes.codes[steps], lengths)
        return flags
