"""Discounted returns, for all steps at once."""

import numpy as np
from scipy.linalg.blas import dtbsv

from mcfv.episodes import Floats, Ints

_BLOCK = 32_768  # steps solved at a time, so that the band stays in the processor's cache


def discounted_returns(rewards: Floats, offsets: Ints, gamma: float) -> Floats:
    """Each step's return, G_k = R_k + γ·G_{k+1}, with G = 0 after an episode's last step.

    Written for all steps at once, the recurrence is the triangular system (I − γ·shift)·G = R.
    BLAS solves it by back-substitution, which is the textbook's backward loop, compiled.
    """
    returns = np.append(rewards, 0.0)
    band = np.empty((2, min(len(rewards), _BLOCK) + 1), order="F")
    for stop in range(len(rewards), 0, -_BLOCK):
        start = max(stop - _BLOCK, 0)
        block = returns[start : stop + 1]  # it ends on a return that is already known
        band.fill(-gamma)
        ends = offsets[slice(*offsets.searchsorted([start, stop], "right"))]
        band[1][ends - (start + 1)] = 0.0  # no return reaches past the end of its episode
        block[:] = dtbsv(1, band[:, : len(block)], block, lower=1, trans=1, diag=1, overwrite_x=1)
    return returns[:-1]
