"""Solving V = b + P·V, where P is sparse and there may be very many states."""

from typing import TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import LinearOperator, gcrotmk, splu, spsolve

from mcfv.basics.arrays import Flags, Floats, Ints
from mcfv.basics.progress import Progress, unwatched

Moves: TypeAlias = "sparse.csr_array[np.float64, tuple[int, int]]"
"""P: a weight for the move from each state (rows) to each state (columns)."""

_MOST_STATES_TO_FACTOR = 1_000  # exact elimination can take cubic time
_MOST_ROUNDS = 60


def fixed_point(
    moves: Moves,
    gains: Floats,
    order: Ints,
    guess: Floats | None = None,
    progress: Progress = unwatched,
) -> Floats:
    """The V for which V = gains + moves·V, or NaN if it is not found.

    A large system is solved fastest if most moves lead to a state that is later in `order`.
    """
    system = sparse.csr_array(sparse.eye_array(len(gains)) - moves)
    if len(gains) <= _MOST_STATES_TO_FACTOR:
        return np.asarray(spsolve(system, gains), np.float64)

    # Iterate, with a backward sweep as preconditioner: that sweep alone solves a chain exactly.
    system = system[order][:, order]
    sweep = splu(sparse.triu(system, format="csc"), "NATURAL", diag_pivot_thresh=0)
    rounds = iter(range(_MOST_ROUNDS + 1))
    solution, unsettled = gcrotmk(
        system,
        gains[order],
        None if guess is None else guess[order],
        rtol=1e-10,
        maxiter=_MOST_ROUNDS,
        M=LinearOperator(system.shape, sweep.solve),
        callback=lambda _: progress(next(rounds) / _MOST_ROUNDS),
    )
    return np.full(len(gains), np.nan) if unsettled else solution[order.argsort()]


def leads_to(moves: Moves, goals: Flags) -> Flags:
    """For each state, whether it is a goal or some chain of moves takes it to one."""
    distances = dijkstra(moves.T, indices=np.flatnonzero(goals), unweighted=True, min_only=True)
    return np.isfinite(distances)
