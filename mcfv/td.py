"""TD(0), for contrast: it learns from R_k + γ·V(S_{k+1}) where Monte Carlo uses the return."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, gcrotmk, splu, spsolve

from mcfv.episodes import Episodes, Floats, Ints, Progress
from mcfv.estimation import estimate
from mcfv.returns import find_visits

_CHUNK = 100_000
_MOST_STATES_TO_FACTOR = 1_000  # exact elimination can take cubic time
_MOST_ROUNDS = 60


def online_td(
    episodes: Episodes,
    gamma: float,
    step_size: float,
    states: Sequence[str],
    after: Ints,
    progress: Progress = lambda _: None,
) -> tuple[Floats, "pd.Series[float]"]:
    """V(S_k) ← V(S_k) + α·(R_k + γ·V(S_{k+1}) − V(S_k)) at each step in turn, from V = 0.

    Gives these states' values (columns, NaN until visited) after these episodes (rows), and
    every state's value after the last of them.
    """
    values = [0.0] * (len(episodes.labels) + 1)  # the last is the terminal state's, always 0
    arrays = episodes.codes, episodes.rewards, _next_codes(episodes)
    codes = [episodes.code_of(state) for state in states]
    curves = np.empty((len(after), len(states)))
    done = 0
    for row, stop in enumerate(episodes.offsets[after].tolist()):
        for start in range(done, stop, _CHUNK):
            progress(start / episodes.n_steps)
            chunk = (array[start : min(start + _CHUNK, stop)].tolist() for array in arrays)
            for state, reward, following in zip(*chunk, strict=True):
                values[state] += step_size * (reward + gamma * values[following] - values[state])
        curves[row], done = [values[code] for code in codes], stop
    first_episodes = episodes.episode_of(find_visits(episodes, "first").earliest[codes])
    curves[after[:, None] < first_episodes] = np.nan
    return curves, pd.Series(values[:-1], episodes.states)


def batch_td(
    episodes: Episodes, gamma: float, progress: Progress = lambda _: None
) -> "pd.Series[float]":
    """Where TD(0) settles if the episodes are replayed for ever, or NaN if that is not found.

    These are the exact values of the process that moves as often as the episodes did:
    V = R̄ + γ·P̂·V (Sutton & Barto, section 6.3).
    """
    size, codes = len(episodes.labels), episodes.codes
    n = np.bincount(codes)
    moves = sparse.csr_array((1 / n[codes], (codes, _next_codes(episodes))), (size, size + 1))
    system = sparse.csr_array(sparse.eye_array(size) - gamma * moves[:, :size])
    rewards = np.bincount(codes, episodes.rewards) / n
    if size <= _MOST_STATES_TO_FACTOR:
        return pd.Series(spsolve(system, rewards), episodes.states)

    # Iterate from the Monte Carlo answer, with a backward sweep through the states in the order
    # of their last visits as preconditioner: that sweep alone solves a chain exactly.
    last_visit = np.zeros(size, np.intp)
    np.maximum.at(last_visit, codes, np.arange(episodes.n_steps))
    order = last_visit.argsort()
    system = system[order][:, order]
    sweep = splu(sparse.triu(system, format="csc"), "NATURAL", diag_pivot_thresh=0)
    rounds = iter(range(_MOST_ROUNDS + 1))
    solution, unsettled = gcrotmk(
        system,
        rewards[order],
        estimate(episodes, gamma, "every").means()[0][order],
        rtol=1e-10,
        maxiter=_MOST_ROUNDS,
        M=LinearOperator(system.shape, sweep.solve),
        callback=lambda _: progress(next(rounds) / _MOST_ROUNDS),
    )
    return pd.Series(np.nan if unsettled else solution[order.argsort()], episodes.states)


def _next_codes(episodes: Episodes) -> Ints:
    """The state that each step leads to. The terminal state's code is one past the last."""
    following = np.roll(episodes.codes, -1)
    following[episodes.offsets[1:] - 1] = len(episodes.labels)
    return following
