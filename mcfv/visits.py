"""Which steps' returns are averaged: a state's first visit in each episode, or every visit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from mcfv.basics.arrays import Flags, Ints, narrow

Counting: TypeAlias = Literal["first", "every"]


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
    def n(self) -> Ints:
        """For each state, how many of its visits count."""
        return np.diff(self.bounds)

    @property
    def earliest(self) -> Ints:
        """For each state, the first step that is ever in it."""
        return self.by_state[self.bounds[:-1]]

    @cached_property
    def commonest(self) -> Ints:
        """State codes, from the one with most counted steps to the one with fewest."""
        return (-self.n).argsort(kind="stable")

    def before(self, step: int) -> tuple[Ints, Ints]:
        """`steps` and `codes`, up to this place in the episodes' arrays."""
        stop = self.steps.searchsorted(step)
        return self.steps[:stop], self.codes[:stop]

    def of(self, code: int) -> Ints:
        """One state's counted steps, in time order."""
        return self.by_state[self.bounds[code] : self.bounds[code + 1]]


def choose_visits(codes: Ints, lengths: Ints, counting: Counting) -> Visits:
    """The visits that count, in episodes of these lengths whose steps are in these states."""
    by_state = narrow(codes).argsort(kind="stable")
    if counting == "first":
        counted = first_visits(codes, lengths, by_state)
    else:
        counted = np.ones(len(codes), bool)
    steps = np.flatnonzero(counted)
    states = codes[steps]
    bounds = np.append(0, np.bincount(states).cumsum())
    return Visits(counted, steps, states, by_state.compress(counted.take(by_state)), bounds)


def first_visits(codes: Ints, lengths: Ints, by_state: Ints | None = None) -> Flags:
    """For each step, whether it is the earliest of its episode in its state."""
    by_state = narrow(codes).argsort(kind="stable") if by_state is None else by_state
    state = narrow(codes).take(by_state)
    episode = narrow(np.arange(len(lengths))).repeat(lengths).take(by_state)
    # With steps sorted by state and then time, a first visit is where either changes.
    first = np.ones(len(codes), bool)
    first[by_state[1:]] = (state[1:] != state[:-1]) | (episode[1:] != episode[:-1])
    return first
