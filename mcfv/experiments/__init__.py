"""Comparisons: one γ with another, one method with another, and one run with the next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mcfv.basics.progress import Progress, part_of, unwatched
from mcfv.episodes import MAX_REWARD, MAX_STEPS, EpisodeError, Episodes, Floats, Ints
from mcfv.estimation import estimate
from mcfv.experiments import td
from mcfv.results.curves import curves, thin
from mcfv.visits import Counting
from mcfv.worlds import World

GAMMAS = np.union1d(np.arange(0, 101, 2), [95, 97, 99]) / 100
MONTE_CARLO: dict[str, Counting] = {"First-visit": "first", "Every-visit": "every"}
METHODS = (*MONTE_CARLO, "TD(0)")
BOOK_STEP_SIZES = {"TD(0)": (0.05, 0.1, 0.15), "Every-visit": (0.01, 0.02, 0.03, 0.04)}
"""Those in the figure of Sutton & Barto's Example 6.2."""
MOST_STEP_SIZES = 4
"""For each method."""
MOST_RUNS = 1_000
"""Of `average_errors`."""

_STEPS_AT_ONCE = 250_000
_MOST_STEPS_IN_A_RUN = 50_000


def values_by_gamma(
    episodes: Episodes, states: Sequence[str], visits: Counting, progress: Progress = unwatched
) -> pd.DataFrame:
    """V for these states (columns) at each of GAMMAS (rows)."""
    codes = [episodes.code_of(state) for state in states]
    rows = []
    for gamma in GAMMAS:
        progress(gamma)
        rows.append(estimate(episodes, gamma, visits).v[codes])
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
    constant: bool
    """Whether Monte Carlo took steps of a constant size, where normally it averages."""


def compare_methods(
    episodes: Episodes,
    gamma: float,
    step_size: float,
    state: str,
    world: World | None = None,
    progress: Progress = unwatched,
    *,
    initial: float = 0.0,
    constant: bool = False,
) -> Comparison:
    """Run METHODS side by side. Errors need the world that the episodes came from.

    TD(0) starts from `initial` and takes steps of this size. With `constant`, so does Monte Carlo.
    """
    _check_learning([step_size], initial)
    states = list(episodes.labels) if world else [state]
    after = thin(len(episodes))
    lines, final = {}, {}
    for i, method in enumerate(METHODS):
        if method in MONTE_CARLO and not constant:
            result = estimate(episodes, gamma, MONTE_CARLO[method])
            lines[method], final[method] = curves(result, states, after)[0], result.values
        else:
            updates, part = _updates(method, episodes, gamma), part_of(progress, i, 4)
            lines[method], final[method] = td.learn(
                updates, step_size, initial, states, after, part
            )
    final["Batch TD(0)"] = td.batch_td(episodes, gamma, part_of(progress, 3, 4), initial)
    errors = None
    if world:
        final["True"] = true = world.true_values(gamma)[states]
        squares = {method: (line - true.to_numpy()) ** 2 for method, line in lines.items()}
        errors = pd.DataFrame({m: np.nanmean(s, axis=1) ** 0.5 for m, s in squares.items()}, after)
    own = pd.DataFrame({m: line[:, states.index(state)] for m, line in lines.items()}, after)
    table = pd.DataFrame(final)
    return Comparison(own, table.iloc[episodes.code_of(state)], errors, table, constant)


def longest_run(world: World) -> int:
    """The most episodes that one of many runs may have."""
    return int(_MOST_STEPS_IN_A_RUN / world.mean_length)


def most_repeats(world: World, n: int) -> int:
    """How many runs of n episodes `repeat_experiment` takes, which caps the job near a second."""
    return min(int(MAX_STEPS / (max(world.mean_length, 5) * n)), world.most_episodes // n)


def most_runs(world: World, n: int) -> int:
    """How many runs of n episodes `average_errors` takes. It holds a table of values for each."""
    return min(most_repeats(world, n), MOST_RUNS, 100_000 // len(world.states))


def average_errors(
    world: World,
    gamma: float,
    step_sizes: Mapping[str, Sequence[float]],
    initial: float,
    n: int,
    runs: int,
    seed: int = 0,
    progress: Progress = unwatched,
) -> pd.DataFrame:
    """The RMS error over all the world's states, averaged over runs of n episodes.

    Each of METHODS that has step sizes learns with each, from `initial`, on the same episodes.
    Rows are episode counts, and columns are (method, α).
    """
    chosen = {method: sorted(set(sizes)) for method, sizes in step_sizes.items() if sizes}
    if not chosen or not set(chosen) <= set(METHODS):
        raise EpisodeError(f"Give a step size for at least one of {', '.join(METHODS)}.")
    for sizes in chosen.values():
        _check_learning(sizes, initial)
    if not (1 <= n <= longest_run(world) and 1 <= runs <= most_runs(world, n)):
        raise EpisodeError(f"{runs:,} runs of {n:,} episodes are outside this world's limits.")
    true, episodes, after = world.true_values(gamma), world.sample(runs * n, seed), thin(n, 50)
    columns = {}
    for i, (method, sizes) in enumerate(chosen.items()):
        updates, part = _updates(method, episodes, gamma), part_of(progress, i, len(chosen))
        errors = td.errors_in_runs(updates, sizes, initial, true, after, part).mean(axis=0)
        columns[method] = pd.DataFrame(errors, pd.Index(after, name="episode"), sizes)
    return pd.concat(columns, axis=1, names=["method", "alpha"])


def repeat_experiment(
    world: World,
    gamma: float,
    state: str,
    n: int,
    repeats: int,
    seed: int = 0,
    progress: Progress = unwatched,
) -> pd.DataFrame:
    """Estimate one state's value in many independent runs of n episodes, by both methods.

    Rows are (method, episode count). Columns describe the estimates in the `runs` that have
    visited the state: their `mean`, the range of the middle 90% (`low`, `high`), the `bias` with
    its 95% `margin` of error, and the mean squared error, `mse`.
    """
    after = thin(n, 50)
    estimates: dict[str, list[Floats]] = {method: [] for method in MONTE_CARLO}
    # A block waits for its longest episode, so long episodes are best sampled in few blocks.
    steps_at_once = max(_STEPS_AT_ONCE, 1_000 * world.longest_wait)
    at_once = max(1, min(int(steps_at_once / world.mean_length), world.most_episodes) // n)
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


def first_visit_ahead_from(runs: pd.DataFrame) -> int | None:
    """The episode count from which first-visit keeps the smaller mean squared error, if any."""
    first, every = (runs.xs(method)["mse"] for method in MONTE_CARLO)
    since = None
    for episodes, is_ahead in zip(first.index, first < every, strict=True):
        if not is_ahead:
            since = None
        elif since is None:
            since = int(episodes)
    return since


def _check_learning(step_sizes: Sequence[float], initial: float) -> None:
    if len(step_sizes) > MOST_STEP_SIZES:
        raise EpisodeError(f"A method may have at most {MOST_STEP_SIZES} step sizes.")
    if not all(0 <= size <= 1 for size in step_sizes):
        raise EpisodeError("A step size α must be a number from 0 to 1.")
    if not abs(initial) <= MAX_REWARD:
        raise EpisodeError("The starting value must be a number within ±1e100.")


def _updates(method: str, episodes: Episodes, gamma: float) -> td.Updates:
    if method in MONTE_CARLO:
        return td.monte_carlo_updates(estimate(episodes, gamma, MONTE_CARLO[method]))
    return td.td_updates(episodes, gamma)


def _by_run(episodes: Episodes, steps: Ints, returns: Floats, n: int) -> Floats:
    """The running mean of these steps' returns (columns) in each block of n episodes (rows)."""
    episode = episodes.episode_of(steps) - 1
    sums = np.bincount(episode, returns[steps], len(episodes)).reshape(-1, n).cumsum(axis=1)
    counts = np.bincount(episode, minlength=len(episodes)).reshape(-1, n).cumsum(axis=1)
    return np.asarray(sums / np.where(counts, counts, np.nan))
