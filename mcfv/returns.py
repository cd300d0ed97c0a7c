"""The two ingredients of Monte Carlo prediction: discounted returns and first visits."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
from scipy.linalg.blas import dtbsv

from mcfv.episodes import EpisodeError, Episodes, Flags, Floats, Ints

Counting: TypeAlias = Literal["first", "every"]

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


@dataclass(frozen=True, eq=False)
class Visits:
    """The steps whose returns are averaged. They do not depend on γ."""

    counted: Flags
    """For each step, whether it counts."""
    steps: Ints
    """The steps that count, in time order."""
    codes: Ints
    """Their states."""
    by_state: Ints
    """The same steps, state by state: `bounds` says where each state's begin and end."""
    bounds: Ints

    @property
    def earliest(self) -> Ints:
        """For each state, the first step that is ever in it."""
        return self.by_state[self.bounds[:-1]]

    @cached_property
    def commonest(self) -> Ints:
        """State codes, from the one with most counted steps to the one with fewest."""
        return (-np.diff(self.bounds)).argsort(kind="stable")

    def of(self, code: int) -> Ints:
        """One state's counted steps, in time order."""
        return self.by_state[self.bounds[code] : self.bounds[code + 1]]


_found: WeakKeyDictionary[Episodes, dict[Counting, Visits]] = WeakKeyDictionary()


def find_visits(episodes: Episodes, counting: Counting) -> Visits:
    """Each state's first visit in each episode, or every visit. Found once per data set."""
    if counting not in ("first", "every"):
        raise EpisodeError(f'visits must be "first" or "every", not {counting!r}.')
    found = _found.setdefault(episodes, {})
    if counting not in found:
        by_state = _narrow(episodes.codes).argsort(kind="stable")
        counted = np.ones(episodes.n_steps, bool)
        if counting == "first":
            counted = first_visits(episodes.codes, episodes.lengths, by_state)
        steps = np.flatnonzero(counted)
        codes = episodes.codes[steps]
        bounds = np.append(0, np.bincount(codes).cumsum())
        by_state = by_state.compress(counted.take(by_state))
        found[counting] = Visits(counted, steps, codes, by_state, bounds)
    return found[counting]


def first_visits(codes: Ints, lengths: Ints, by_state: Ints | None = None) -> Flags:
    """For each step, whether it is the earliest of its episode in its state."""
    by_state = _narrow(codes).argsort(kind="stable") if by_state is None else by_state
    state = _narrow(codes).take(by_state)
    episode = _narrow(np.arange(len(lengths))).repeat(lengths).take(by_state)
    # With steps sorted by state and then time, a first visit is where either changes.
    first = np.ones(len(codes), bool)
    first[by_state[1:]] = (state[1:] != state[:-1]) | (episode[1:] != episode[:-1])
    return first


def _narrow(numbers: Ints) -> Ints:
    """The same in as few bytes as they need. NumPy sorts up to 16 bits in linear time."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))
