"""How sure an estimate is: Student's t interval on a state's first-visit returns.

A state's *spread* is Σ(G − V)² over its returns, and exactly 0 when they are all equal.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcfv.episodes import Floats, Ints

# In simulation on the random walk's state A, a plain t interval held the true value 28% of the
# time at N = 2, 89% at N = 30 and 95% at N = 100.
FEWEST_RETURNS = 10
ROUGH_BELOW = 30


def intervals(values: Floats, n: Ints, spread: Floats) -> dict[str, NDArray[Any]]:
    """The standard error and 95% interval of each mean, NaN where there is none."""
    from scipy.special import stdtrit  # slow to import, and the values alone don't need it

    error = np.sqrt(spread / np.where(n > 1, n * (n - 1.0), np.nan))
    has_interval = (n >= FEWEST_RETURNS) & (spread > 0)
    sizes, size_of = np.unique(n, return_inverse=True)
    margin = np.where(has_interval, stdtrit(sizes - 1.0, 0.975)[size_of] * error, np.nan)
    return {
        "standard_error": error,
        "low": values - margin,
        "high": values + margin,
        "rough": has_interval & (n < ROUGH_BELOW),
    }


def spread_by_state(codes: Ints, returns: Floats, means: Floats) -> Floats:
    """The spread of each state's returns."""
    lowest, highest = np.full(len(means), np.inf), np.full(len(means), -np.inf)
    np.minimum.at(lowest, codes, returns)
    np.maximum.at(highest, codes, returns)
    squares = np.bincount(codes, (returns - means.take(codes)) ** 2, len(means))
    return _unless_equal(squares, lowest, highest)


def running_spread(returns: Floats) -> Floats:
    """The spread of the first 1, 2, 3, … returns, by Welford's recurrence."""
    centred = returns - returns[:1]
    means = centred.cumsum() / np.arange(1, len(returns) + 1)
    squares = ((centred - np.append(0.0, means)[:-1]) * (centred - means)).cumsum()
    return _unless_equal(squares, np.minimum.accumulate(returns), np.maximum.accumulate(returns))


def _unless_equal(squares: NDArray[Any], lowest: Floats, highest: Floats) -> Floats:
    """The squares, or 0 where the returns differ by no more than rounding error."""
    return np.where(highest - lowest > 1e-12 * np.maximum(highest, -lowest), squares, 0.0)
