"""Learning with a constant step size, V(S_k) ← V(S_k) + α·(target − V(S_k)), for contrast.

TD(0)'s target is R_k + γ·V(S_{k+1}). Constant-α Monte Carlo's is the return, G_k.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from mcfv.basics.linear import fixed_point, leads_to
from mcfv.basics.progress import Progress, unwatched
from mcfv.episodes import Episodes, Floats, Ints
from mcfv.estimation import Estimate, estimate

_CHUNK = 100_000


class Updates(NamedTuple):
    """A method's updates, in turn. Each moves V(state) towards gain + discount·V(following)."""

    episodes: Episodes
    state: Ints
    gain: Floats
    following: Ints
    discount: float
    offsets: Ints
    """Where each episode's updates begin and end."""


def td_updates(episodes: Episodes, gamma: float) -> Updates:
    """One at each step, towards R_k + γ·V(S_{k+1}).

    The last step of a cut-off episode has none, since the state that it led to is unknown.
    """
    arrays: list[Any] = [episodes.codes, episodes.rewards, _next_codes(episodes)]
    offsets = episodes.offsets
    if episodes.cut_off.any():
        cuts = offsets[1:][episodes.cut_off] - 1
        arrays = [np.delete(array, cuts) for array in arrays]
        offsets = offsets - cuts.searchsorted(offsets)
    state, gain, following = arrays
    return Updates(episodes, state, gain, following, gamma, offsets)


def monte_carlo_updates(result: Estimate) -> Updates:
    """One at each visit that counts, towards its return and nothing more."""
    steps, codes = result.chosen.steps, result.chosen.codes
    offsets = steps.searchsorted(result.episodes.offsets)
    return Updates(result.episodes, codes, result.returns[steps], codes, 0.0, offsets)


def learn(
    updates: Updates,
    step_size: float,
    initial: float,
    states: Sequence[str],
    after: Ints,
    progress: Progress = unwatched,
) -> tuple[Floats, "pd.Series[float]"]:
    """Make the updates in turn, from V = `initial`.

    Gives these states' values (columns, NaN until visited) after these episodes (rows), and
    every state's value after the last of them.
    """
    episodes, discount = updates.episodes, updates.discount
    values = [float(initial)] * len(episodes.labels) + [0.0]  # the last is the terminal state's
    arrays = updates.state, updates.gain, updates.following
    codes = [episodes.code_of(state) for state in states]
    curves = np.empty((len(after), len(states)))
    done = 0
    for row, stop in enumerate(updates.offsets[after].tolist()):
        for start in range(done, stop, _CHUNK):
            progress(start / len(updates.state))
            chunk = (array[start : min(start + _CHUNK, stop)].tolist() for array in arrays)
            for state, gain, following in zip(*chunk, strict=True):
                values[state] += step_size * (gain + discount * values[following] - values[state])
        curves[row], done = [values[code] for code in codes], stop
    first_episodes = episodes.episode_of(episodes.first_visits.earliest[codes])
    curves[after[:, None] < first_episodes] = np.nan
    return curves, pd.Series(values[:-1], episodes.states)


def errors_in_runs(
    updates: Updates,
    step_sizes: Sequence[float],
    initial: float,
    true: "pd.Series[float]",
    after: Ints,
    progress: Progress = unwatched,
) -> Floats:
    """The RMS error over all the states of `true`, by run, episode of `after` and step size.

    A run is a block of `after[-1]` episodes, learned from afresh. It is `learn`, but with every
    run and step size taking its next update at once.
    """
    states, n, alphas = updates.episodes.states, after[-1], np.array(step_sizes)
    starts, lengths = updates.offsets[:-1:n], np.diff(updates.offsets[::n])
    runs = np.arange(len(starts))
    # The place in `after` of the episode that each update completes, or −1.
    completes = np.full(len(updates.state), -1, np.int16)
    completes[updates.offsets[n * runs[:, None] + after] - 1] = np.arange(len(after))

    goals = true[states].to_numpy()[:, None]
    values = np.full((len(runs), len(states) + 1, len(alphas)), float(initial))
    values[:, -1] = 0.0
    squares = np.empty((len(runs), len(after), len(alphas)))
    longest = lengths.max()
    for turn in range(longest):
        if turn % 1000 == 0:
            progress(turn / longest)
        runs = runs[lengths[runs] > turn]
        at = starts[runs] + turn
        state, following = updates.state[at], updates.following[at]
        target = updates.gain[at, None] + updates.discount * values[runs, following]
        values[runs, state] += alphas * (target - values[runs, state])
        due = completes[at] >= 0
        squares[runs[due], completes[at[due]]] = ((values[runs[due], :-1] - goals) ** 2).sum(axis=1)
    never_visited = ((initial - true.drop(states)) ** 2).sum()
    return np.asarray(np.sqrt((squares + never_visited) / len(true)))


def batch_td(
    episodes: Episodes, gamma: float, progress: Progress = unwatched, initial: float = 0.0
) -> "pd.Series[float]":
    """Where TD(0) settles if the episodes are replayed for ever, or NaN if that is not found.

    These are the exact values of the process that moves as often as the episodes did:
    V = R̄ + γ·P̂·V (Sutton & Barto, section 6.3). A state with no update stays at `initial`.
    """
    _, codes, gains, following, *_ = td_updates(episodes, gamma)
    size = len(episodes.labels)
    n = np.bincount(codes, minlength=size)
    moves = sparse.csr_array((1 / n[codes], (codes, following)), (size, size + 1))
    if gamma == 1 and episodes.cut_off.any():  # then some state's moves may only ever go round
        is_last = (n == 0) | (moves[:, size:].sum(axis=1) > 0)
        if not leads_to(moves[:, :size], is_last).all():
            return pd.Series(np.nan, episodes.states)
    rewards = np.where(n > 0, np.bincount(codes, gains, size) / np.maximum(n, 1), initial)
    last_visit = np.zeros(size, np.intp)
    np.maximum.at(last_visit, episodes.codes, np.arange(episodes.n_steps))
    guess = estimate(episodes, gamma, "every").v
    values = fixed_point(gamma * moves[:, :size], rewards, last_visit.argsort(), guess, progress)
    return pd.Series(values, episodes.states)


def _next_codes(episodes: Episodes) -> Ints:
    """The state that each step leads to. The terminal state's code is one past the last."""
    following = np.roll(episodes.codes, -1)
    following[episodes.offsets[1:] - 1] = len(episodes.labels)
    return following
