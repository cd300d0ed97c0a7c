"""Monte Carlo prediction: V(s) is the mean of the returns that follow counted visits to s."""

import reprlib
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mcfv.basics.preview import MOST_ROWS, html_table
from mcfv.episodes import Episodes, Flags, Floats, Ints, check_gamma
from mcfv.inputs import Data, as_episodes
from mcfv.returns import discounted_returns
from mcfv.uncertainty.intervals import intervals, spread_by_state
from mcfv.uncertainty.notes import notes_on
from mcfv.visits import Counting, Visits

if TYPE_CHECKING:
    from mcfv.uncertainty.completion import Completion

DEFAULT_GAMMA = 0.99


def estimate(
    episodes: Data, gamma: float = DEFAULT_GAMMA, visits: Counting = "first"
) -> "Estimate":
    """Estimate each state's value from its first visit in each episode, or from every visit."""
    gamma = check_gamma(gamma)
    episodes = as_episodes(episodes)

    returns = discounted_returns(episodes.rewards, episodes.offsets, gamma)
    chosen = episodes.visits(visits)
    v = average(returns[chosen.steps], chosen.codes, chosen.n)

    return Estimate(episodes, gamma, visits, returns, chosen, v, chosen.n, seen=episodes.n_steps)


def average(returns: Floats, codes: Ints, n: Ints) -> Floats:
    """V by state: the sum of a state's returns over their number, or NaN if it has none."""
    sums = np.bincount(codes, weights=returns, minlength=len(n))
    return sums / np.where(n > 0, n, np.nan)


@dataclass(frozen=True, eq=False, repr=False)
class Estimate:
    """Every step's return, and the averages over the first `seen` steps (normally all)."""

    episodes: Episodes
    gamma: float
    visits: Counting
    returns: Floats
    chosen: Visits
    v: Floats
    """V by state code, which is NaN for a state that has not been visited."""
    n: Ints
    """How many returns each V is the mean of."""
    seen: int

    def __getitem__(self, state: object) -> float:
        """V(state), by the caller's own key. An unvisited state is a KeyError."""
        code = self.episodes.find(state)
        if code is not None and self.n[code] > 0:
            return float(self.v[code])
        error = KeyError(state)
        error.add_note(
            f"No episode visits it. The states are {reprlib.repr(self.episodes.labels)}. "
            "If they were put in bins, each is named by its bins' middles, not by an observation."
        )
        raise error

    def __contains__(self, state: object) -> bool:
        code = self.episodes.find(state)
        return code is not None and bool(self.n[code] > 0)

    __iter__ = None  # or Python would try result[0], result[1], …

    def __repr__(self) -> str:
        return f"<Estimate: {self._describe()}>"

    def _repr_html_(self) -> str:
        table = self.table()
        rows = table.head(MOST_ROWS).drop(columns="standard_error")
        if rows["low"].isna().all():
            rows = rows.drop(columns=["low", "high", "rough"])
        return html_table(self._describe(), rows.reset_index(), len(table), self.notes())

    def _describe(self) -> str:
        return f"{self.visits}-visit values at γ = {self.gamma}, from {self.episodes.describe()}"

    def until(self, step: int) -> Self:
        """The estimate as it stood before this place in the episodes' arrays."""
        if step == self.seen:
            return self
        steps, codes = self.chosen.before(step)
        n = np.bincount(codes, minlength=len(self.episodes.labels))
        return replace(self, v=average(self.returns[steps], codes, n), n=n, seen=step)

    @property
    def values(self) -> "pd.Series[float]":
        """V(s) for each visited state, in state order."""
        values = pd.Series(self.v, self.episodes.states, name="value")
        return values if self.n.all() else values[self.n > 0]

    def table(self) -> pd.DataFrame:
        """By state: `value`, `n`, `standard_error`, 95% interval (`low`, `high`) and `rough`.

        Where episodes were cut off, also the share of returns `cut_off` and the `completed` value.
        """
        columns = {"value": self.v, "n": self.n, **self._intervals}
        table = pd.DataFrame(columns, self.episodes.states)
        if self.completion is not None:
            table.loc[self.withheld, ["low", "high"]] = np.nan
            table.loc[self.withheld, "rough"] = False
            table["cut_off"] = self.completion.share
            table["completed"] = self.v + self.completion.shift
        return table if self.n.all() else table[self.n > 0]

    def notes(self) -> list[str]:
        """If episodes were cut off: which way V is off, and why the table lacks what it does."""
        if self.completion is None or not (self.completion.share > 0).any():
            return []
        begun = self.episodes.episode_of(self.seen - 1)
        shifts = self.completion.shift[self.completion.share > 0]
        return notes_on(self.episodes.cut_off[:begun], self.gamma, self.v, shifts, self.withheld)

    @cached_property
    def completion(self) -> "Completion | None":
        """What cutting episodes off did to the values, or None if no episode was cut off."""
        if not self.episodes.cut_off.any():
            return None
        from mcfv.uncertainty.completion import (
            complete,  # slow to import, and most data never needs it
        )

        steps, _ = self.chosen.before(self.seen)
        return complete(self.episodes, self.gamma, steps, self.v, self.n)

    @property
    def withheld(self) -> Flags:
        """By state code, whether cut-off episodes make its interval false, so that it has none."""
        if self.completion is None:
            return np.zeros(len(self.episodes.labels), bool)
        return self.completion.falsifies(self._intervals["high"] - self.v)

    @cached_property
    def _intervals(self) -> dict[str, NDArray[Any]]:
        """The intervals about V, before any is withheld."""
        spread = np.full(len(self.n), np.nan)  # every-visit returns are not independent
        if self.visits == "first":
            steps, codes = self.chosen.before(self.seen)
            spread = spread_by_state(codes, self.returns[steps], self.v)
        return intervals(self.v, self.n, spread)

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
                "first_visit": data.first_visits.counted[span],
            }
        )

    def history(self) -> pd.DataFrame:
        """The estimates after each episode: `episode`, `state`, `value`, `n`.

        An episode has a row for each state that it visits. The other estimates do not change.
        """
        data, visits = self.episodes, self.chosen
        # Go through the visits state by state, with each state's running sum and count.
        sums = self.returns[visits.by_state]
        for start, stop in pairwise(visits.bounds.tolist()):
            sums[start:stop].cumsum(out=sums[start:stop])
        codes, numbers = data.codes[visits.by_state], data.episode_of(visits.by_state)
        n = np.arange(1, len(codes) + 1) - visits.bounds[codes]
        # Keep a state's last visit in each episode, and put those in the episodes' order.
        rows = np.flatnonzero(visits.by_state < self.seen)
        state_and_episode = codes[rows] * len(data) + numbers[rows]
        rows = rows[np.diff(state_and_episode, append=-1) != 0]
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
        steps = self.chosen.of(code)
        return steps[: steps.searchsorted(self.seen)]
