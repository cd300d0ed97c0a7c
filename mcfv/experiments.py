"""Comparisons: one γ with another, one method with another, and one run with the next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mcfv.episodes import MAX_STEPS, Episodes, Floats, Ints, Progress
from mcfv.estimation import estimate, thin
from mcfv.returns import Counting
from mcfv.td import batch_td, online_td
from mcfv.worlds import World

GAMMAS = np.union1d(np.arange(0, 101, 2), [95, 97, 99]) / 100
MONTE_CARLO: dict[str, Counting] = {"First-visit": "first", "Every-visit": "every"}
METHODS = (*MONTE_CARLO, "TD(0)")

_STEPS_AT_ONCE = 250_000


def values_by_gamma(
    episodes: Episodes, states: Sequence[str], visits: Counting, progress: Progress = lambda _: None
) -> pd.DataFrame:
    """V for these states (columns) at each of GAMMAS (rows)."""
    codes = [episodes.code_of(state) for state in states]
    rows = []
    for gamma in GAMMAS:
        progress(gamma)
        rows.append(estimate(episodes, gamma, visits).means()[0][codes])
    return pd.DataFrame(rows, GAMMAS, list(states))


@dataclass(frozen=True)
class Comparison:
    """METHODS (columns) on the same episodes."""

    curves: pd.DataFrame
    """One state's estimate, by episode."""
    goals: "pd.Series[float]"
    """That state's row of `final`."""
    errors: pd.DataFrame | None
    """The root-mean-square error over the states visited so far, by episode."""
    final: pd.DataFrame
    """The last estimates by state, with batch TD(0)'s answer and any true values."""


def compare_methods(
    episodes: Episodes,
    gamma: float,
    step_size: float,
    state: str,
    world: World | None = None,
    progress: Progress = lambda _: None,
) -> Comparison:
    """Run METHODS side by side. Errors need the world that the episodes came from."""
    states = list(episodes.labels) if world else [state]
    after = thin(len(episodes))
    curves, final = {}, {}
    for method, visits in MONTE_CARLO.items():
        result = estimate(episodes, gamma, visits)
        curves[method], final[method] = result.curves(states, after)[0], result.values
    curves["TD(0)"], final["TD(0)"] = online_td(
        episodes, gamma, step_size, states, after, lambda done: progress(0.7 * done)
    )
    final["Batch TD(0)"] = batch_td(episodes, gamma, lambda done: progress(0.7 + 0.3 * done))
    errors = None
    if world:
        final["True"] = true = world.true_values(gamma)[states]
        squares = {method: (curve - true.to_numpy()) ** 2 for method, curve in curves.items()}
        errors = pd.DataFrame({m: np.nanmean(s, axis=1) ** 0.5 for m, s in squares.items()}, after)
    own = {method: curve[:, states.index(state)] for method, curve in curves.items()}
    table = pd.DataFrame(final)
    return Comparison(pd.DataFrame(own, after), table.iloc[episodes.code_of(state)], errors, table)


def most_repeats(world: World, n: int) -> int:
    """How many runs of n episodes fit in the step limit, which caps the job near a second."""
    return int(MAX_STEPS / (max(world.mean_length, 5) * n))


def repeat_experiment(
    world: World,
    gamma: float,
    state: str,
    n: int,
    repeats: int,
    seed: int = 0,
    progress: Progress = lambda _: None,
) -> pd.DataFrame:
    """Estimate one state's value in many independent runs of n episodes, by both methods.

    Rows are (method, episode count). Columns describe the estimates in the `runs` that have
    visited the state: their `mean`, the range of the middle 90% (`low`, `high`), the `bias` with
    its 95% `margin` of error, and the mean squared error, `mse`.
    """
    after = thin(n, 50)
    estimates: dict[str, list[Floats]] = {method: [] for method in MONTE_CARLO}
    at_once = max(1, int(_STEPS_AT_ONCE / (world.mean_length * n)))
    for done in range(0, repeats, at_once):
        progress(done / repeats)
        episodes = world.sample(min(at_once, repeats - done) * n, seed, skip=done * n)
        for method, visits in MONTE_CARLO.items():
            result = estimate(episodes, gamma, visits)
            steps = result.visits_to(state) if episodes.has(state) else np.empty(0, np.intp)
            estimates[method].append(_by_run(episodes, steps, result.returns, n)[:, after - 1])

    true = world.true_values(gamma)[state]
    summaries = {}
    for method, blocks in estimates.items():
        runs = pd.DataFrame(np.concatenate(blocks), columns=after)
        summaries[method] = pd.DataFrame(
            {
                "runs": runs.count(),
                "mean": runs.mean(),
                "low": runs.quantile(0.05),
                "high": runs.quantile(0.95),
                "bias": runs.mean() - true,
                "margin": 1.96 * runs.sem(),
                "mse": ((runs - true) ** 2).mean(),
            }
        )
    return pd.concat(summaries, names=["method", "episode"])


def _by_run(episodes: Episodes, steps: Ints, returns: Floats, n: int) -> Floats:
    """The running mean of these steps' returns (columns) in each block of n episodes (rows)."""
    episode = episodes.episode_of(steps) - 1
    sums = np.bincount(episode, returns[steps], len(episodes)).reshape(-1, n).cumsum(axis=1)
    counts = np.bincount(episode, minlength=len(episodes)).reshape(-1, n).cumsum(axis=1)
    return np.asarray(sums / np.where(counts, counts, np.nan))
