"""Monte Carlo prediction: V(s) is the mean of the returns that follow counted visits to s."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mcfv.episodes import Episodes, Flags, Floats, Ints, check_gamma
from mcfv.inputs import Data, as_episodes
from mcfv.preview import MOST_ROWS, html_table
from mcfv.returns import discounted_returns
from mcfv.uncertainty.intervals import intervals, spread_by_state
from mcfv.uncertainty.notes import bias_note, no_answer_note, withheld_note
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
    averages = average(returns[chosen.steps], chosen.codes, chosen.n)

    return Estimate(episodes, gamma, visits, returns, chosen, averages, seen=episodes.n_steps)


def average(returns: Floats, codes: Ints, n: Ints) -> tuple[Floats, Ints]:
    """V and N by state: the sum of a state's returns over their number, or NaN if it has none."""
    sums = np.bincount(codes, weights=returns, minlength=len(n))
    return sums / np.where(n > 0, n, np.nan), n


@dataclass(frozen=True, eq=False, repr=False)
class Estimate:
    """Every step's return, and the averages over the first `seen` steps (normally all)."""

    episodes: Episodes
    gamma: float
    visits: Counting
    returns: Floats
    chosen: Visits
    averages: tuple[Floats, Ints]
    seen: int

    def __getitem__(self, state: object) -> float:
        """V(state), by the caller's own key. An unvisited state is a KeyError."""
        code = self.episodes.find(state)
        means, n = self.means()
        if code is None or n[code] == 0:
            raise KeyError(state)
        return float(means[code])

    def __contains__(self, state: object) -> bool:
        code = self.episodes.find(state)
        return code is not None and bool(self.means()[1][code] > 0)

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
        return replace(self, averages=average(self.returns[steps], codes, n), seen=step)

    def means(self) -> tuple[Floats, Ints]:
        """V and N by state code. V is NaN for a state that has not been visited."""
        return self.averages

    @property
    def values(self) -> "pd.Series[float]":
        """V(s) for each visited state, in state order."""
        means, n = self.means()
        values = pd.Series(means, self.episodes.states, name="value")
        return values if n.all() else values[n > 0]

    def table(self) -> pd.DataFrame:
        """By state: `value`, `n`, `standard_error`, 95% interval (`low`, `high`) and `rough`.

        Where episodes were cut off, also the share of returns `cut_off` and the `completed` value.
        """
        means, n = self.means()
        table = pd.DataFrame({"value": means, "n": n, **self._intervals}, self.episodes.states)
        if self.completion is not None:
            table.loc[self.withheld, ["low", "high"]] = np.nan
            table.loc[self.withheld, "rough"] = False
            table["cut_off"] = self.completion.share
            table["completed"] = means + self.completion.shift
        return table if n.all() else table[n > 0]

    def notes(self) -> list[str]:
        """If episodes were cut off: which way V is off, and why the table lacks what it does."""
        if self.completion is None or not (self.completion.share > 0).any():
            return []
        begun = self.episodes.episode_of(self.seen - 1)
        shifts = self.completion.shift[self.completion.share > 0]
        notes = [bias_note(self.episodes.cut_off[:begun], shifts, self.means()[0])]
        if unanswered := int(np.isnan(shifts).sum()):
            notes.append(no_answer_note(unanswered, self.gamma))
        if withheld := int(self.withheld.sum()):
            notes.append(withheld_note(withheld))
        return notes

    @cached_property
    def completion(self) -> "Completion | None":
        """What cutting episodes off did to the values, or None if no episode was cut off."""
        if not self.episodes.cut_off.any():
            return None
        from mcfv.uncertainty.completion import (
            complete,  # slow to import, and most data never needs it
        )

        steps, _ = self.chosen.before(self.seen)
        return complete(self.episodes, self.gamma, steps, *self.means())

    @property
    def withheld(self) -> Flags:
        """By state code, whether cut-off episodes make its interval false, so that it has none."""
        if self.completion is None:
            return np.zeros(len(self.episodes.labels), bool)
        return self.completion.falsifies(self._intervals["high"] - self.means()[0])

    @cached_property
    def _intervals(self) -> dict[str, NDArray[Any]]:
        """The intervals about V, before any is withheld."""
        means, n = self.means()
        spread = np.full(len(n), np.nan)  # every-visit returns are not independent
        if self.visits == "first":
            steps, codes = self.chosen.before(self.seen)
            spread = spread_by_state(codes, self.returns[steps], means)
        return intervals(means, n, spread)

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
        steps = self.chosen.of(code)
        return steps[: steps.searchsorted(self.seen)]
