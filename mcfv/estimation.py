"""Monte Carlo prediction: V(s) is the mean of the returns that follow counted visits to s."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from mcfv.episodes import Episodes, Floats, Ints, Pairs, as_episodes, check_gamma
from mcfv.intervals import intervals, running_spread, spread_by_state
from mcfv.returns import Counting, discounted_returns, find_visits

DEFAULT_GAMMA = 0.99


def estimate(
    episodes: Episodes | Pairs, gamma: float = DEFAULT_GAMMA, visits: Counting = "first"
) -> "Estimate":
    """Estimate each state's value from its first visit in each episode, or from every visit."""
    gamma = check_gamma(gamma)
    episodes = as_episodes(episodes)
    returns = discounted_returns(episodes.rewards, episodes.offsets, gamma)
    find_visits(episodes, visits)
    return Estimate(episodes, gamma, visits, returns, seen=episodes.n_steps)


@dataclass(frozen=True, eq=False)
class Estimate:
    """Every step's return, and the averages over the first `seen` steps (normally all)."""

    episodes: Episodes
    gamma: float
    visits: Counting
    returns: Floats
    seen: int

    def until(self, step: int) -> Self:
        """The estimate as it stood before this place in the episodes' arrays."""
        return replace(self, seen=step)

    def means(self) -> tuple[Floats, Ints]:
        """V and N by state code. V is NaN for a state that has not been visited."""
        codes, returns = self._samples()
        size = len(self.episodes.labels)
        if self.seen == self.episodes.n_steps:
            n = np.diff(find_visits(self.episodes, self.visits).bounds)
        else:
            n = np.bincount(codes, minlength=size)
        return np.bincount(codes, returns, size) / np.where(n, n, np.nan), n

    @property
    def values(self) -> "pd.Series[float]":
        """V(s) for each visited state, in state order."""
        means, n = self.means()
        values = pd.Series(means, self.episodes.states, name="value")
        return values if n.all() else values[n > 0]

    def table(self) -> pd.DataFrame:
        """By state: `value`, `n`, `standard_error`, 95% interval (`low`, `high`) and `rough`."""
        means, n = self.means()
        spread = np.full(len(n), np.nan)  # every-visit returns are not independent
        if self.visits == "first":
            spread = spread_by_state(*self._samples(), means)
        columns = {"value": means, "n": n, **intervals(means, n, spread)}
        return pd.DataFrame(columns, self.episodes.states)[n > 0]

    def steps(self, episode: int | None = None) -> pd.DataFrame:
        """One episode's steps, or all, each with its `return` and `first_visit` flag."""
        data = self.episodes
        span = slice(0, data.n_steps) if episode is None else data.span(episode)
        steps = np.arange(span.start, span.stop)
        numbers = data.episode_of(steps)
        return pd.DataFrame(
            {
                "episode": numbers,
                "k": steps - data.offsets[numbers - 1],
                "state": data.states.take(data.codes[span]),
                "reward": data.rewards[span],
                "return": self.returns[span],
                "first_visit": find_visits(data, "first").counted[span],
            }
        )

    def history(self) -> pd.DataFrame:
        """The estimates after each episode: `episode`, `state`, `value`, `n`.

        An episode has a row for each state that it visits. The other estimates do not change.
        """
        data, visits = self.episodes, find_visits(self.episodes, self.visits)
        sums = self.returns[visits.by_state]
        for start, stop in pairwise(visits.bounds.tolist()):
            sums[start:stop].cumsum(out=sums[start:stop])
        codes, numbers = data.codes[visits.by_state], data.episode_of(visits.by_state)
        n = np.arange(1, len(codes) + 1) - visits.bounds[codes]
        rows = np.flatnonzero(visits.by_state < self.seen)
        rows = rows[np.diff(codes[rows] * len(data) + numbers[rows], append=-1) != 0]
        rows = rows[numbers[rows].argsort(kind="stable")]
        return pd.DataFrame(
            {
                "episode": numbers[rows],
                "state": data.states.take(codes[rows]),
                "value": sums[rows] / n[rows],
                "n": n[rows],
            }
        )

    def visits_to(self, state: str) -> Ints:
        """The steps whose returns V(state) averages."""
        code = self.episodes.code_of(state)
        steps = find_visits(self.episodes, self.visits).of(code)
        return steps[: steps.searchsorted(self.seen)]

    def running_mean(self, state: str) -> Floats:
        """V(state) after each of its returns in turn."""
        returns = self.returns[self.visits_to(state)]
        return np.asarray(returns.cumsum() / np.arange(1, len(returns) + 1))

    def curves(self, states: Sequence[str], after: Ints) -> tuple[Floats, Ints]:
        """V and N after these episodes (rows) for these states (columns). V starts as NaN."""
        values = np.empty((len(after), len(states)))
        n = np.empty(values.shape, np.intp)
        for column, state in enumerate(states):
            n[:, column] = self.visits_to(state).searchsorted(self.episodes.offsets[after])
            values[:, column] = np.append(np.nan, self.running_mean(state))[n[:, column]]
        return values, n

    def band(self, state: str, after: Ints) -> pd.DataFrame:
        """One state's interval (`low`, `high`, `rough`) after each of these episodes."""
        curves, counts = self.curves([state], after)
        values, n = curves[:, 0], counts[:, 0]
        spread = np.full(len(n), np.nan)
        if self.visits == "first":
            spread = np.append(np.nan, running_spread(self.returns[self.visits_to(state)]))[n]
        return pd.DataFrame({"episode": after, **intervals(values, n, spread)})

    def _samples(self) -> tuple[Ints, Floats]:
        """The state and the return of each visit that counts."""
        visits = find_visits(self.episodes, self.visits)
        n = visits.steps.searchsorted(self.seen)
        return visits.codes[:n], self.returns.take(visits.steps[:n])


def thin(n: int, points: int = 150) -> Ints:
    """The numbers 1 to n or, if there are over twice `points`, about that many of them.

    They cover both a linear and a logarithmic axis, and always include 1 and n.
    """
    if n <= 2 * points:
        return np.arange(1, n + 1)
    spaced = np.append(np.linspace(1, n, 2 * points // 3), np.geomspace(1, n, points // 2))
    return np.unique(spaced.round().astype(np.intp))


def most_visited(episodes: Episodes) -> Ints:
    """State codes, from the one in most episodes to the one in fewest."""
    return find_visits(episodes, "first").commonest
