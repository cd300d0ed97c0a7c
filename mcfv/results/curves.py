"""What charts draw: estimates and their intervals, episode by episode."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mcfv.episodes import Episodes, Floats, Ints
from mcfv.estimation import Estimate
from mcfv.uncertainty.intervals import intervals, running_spread


def running_mean(result: Estimate, state: str) -> Floats:
    """V(state) after each of its returns in turn."""
    returns = result.returns[result.visits_to(state)]
    return np.asarray(returns.cumsum() / np.arange(1, len(returns) + 1))


def curves(result: Estimate, states: Sequence[str], after: Ints) -> tuple[Floats, Ints]:
    """V and N after these episodes (rows) for these states (columns). V starts as NaN."""
    sums = np.zeros((len(after), len(states)))
    n = np.empty(sums.shape, np.intp)
    for column, state in enumerate(states):
        steps = result.visits_to(state)
        n[:, column] = steps.searchsorted(result.episodes.offsets[after])
        if len(steps):
            sums[:, column] = result.returns[steps].cumsum()[n[:, column] - 1]
    return sums / np.where(n > 0, n, np.nan), n


def band(result: Estimate, state: str, after: Ints) -> pd.DataFrame:
    """One state's interval (`low`, `high`, `rough`) after each of these episodes.

    There is none anywhere if the state's latest interval is withheld.
    """
    lines, counts = curves(result, [state], after)
    values, n = lines[:, 0], counts[:, 0]
    spread = np.full(len(n), np.nan)
    if result.visits == "first" and not result.withheld[result.episodes.code_of(state)]:
        spread = np.append(np.nan, running_spread(result.returns[result.visits_to(state)]))[n]
    return pd.DataFrame({"episode": after, **intervals(values, n, spread)})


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
    return episodes.first_visits.commonest
