"""A Markov reward process: one transition table gives both its episodes and its true values."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mcfv.episodes import MAX_STEPS, EpisodeError, Episodes, Floats, Ints, check_gamma
from mcfv.labels import state_order
from mcfv.layout import Layout

END = None
MAX_SEED = 2**32 - 1

Bits: TypeAlias = NDArray[np.uint64]


class Move(NamedTuple):
    """A row of a transition table. The move from END (with no reward) starts an episode."""

    state: Hashable
    following: Hashable
    probability: float
    reward: float = 0


class _Table(NamedTuple):
    """The moves as arrays, sorted by state. END has the code after the last state's."""

    labels: list[str]
    state: Ints
    following: Ints
    probability: Floats
    reward: Floats
    threshold: NDArray[np.int64]
    """2³² × (state code + the probability of this move or one before it from that state)."""


@dataclass(frozen=True, eq=False)
class World:
    """A process whose episodes always end. Links rely on the order of its moves."""

    title: str
    description: str
    moves: Callable[[], list[Move]]
    gamma: float
    """The discount at which its source gives the values."""
    featured: str
    """The state to look at first."""
    fields: tuple[str, ...] = ()
    """What the fields of a tuple state mean."""
    layout: Layout = field(default_factory=Layout)
    """How its source draws the states."""

    def true_values(self, gamma: float) -> "pd.Series[float]":
        """The solution of V = R + γ·P·V, by state."""
        values = self._solve(self._table.reward, check_gamma(gamma))
        return pd.Series(values, pd.Index(self._table.labels, name="state"), name="value")

    @cached_property
    def mean_length(self) -> float:
        """The expected number of steps in an episode: its return if each step earned 1."""
        table = self._table
        starts = table.state == len(table.labels)
        lengths = self._solve(np.ones(len(table.state)), 1.0)
        return float(table.probability[starts] @ lengths[table.following[starts]])

    @property
    def most_episodes(self) -> int:
        """A round number of episodes that stays within the step limit."""
        return int(0.98 * MAX_STEPS / self.mean_length) // 10_000 * 10_000

    def sample(self, n: int, seed: int = 0, skip: int = 0) -> Episodes:
        """The first n episodes of the run that the seed names, or the n after the first `skip`.

        Each random draw depends only on the seed, the episode and the step. So a longer run
        starts with the shorter one, and all episodes can advance together.
        """
        for name, number, most in ("n", n, self.most_episodes), ("seed", seed, MAX_SEED):
            if not isinstance(number, Integral) or not 0 <= number <= most:
                raise EpisodeError(f"{name} must be a whole number from 0 to {most:,}.")
        table = self._table
        end = len(table.labels)
        running, states = np.arange(n), np.full(n, end)
        streams = _scramble(_scramble(np.array([seed], np.uint64)) + (running + skip).astype("u8"))
        taken: list[tuple[Ints, Ints]] = []
        lengths = np.zeros(n, np.intp)
        while len(running):
            draws = _scramble(streams[running] + np.uint64(len(taken))) >> np.uint64(32)
            moves = table.threshold.searchsorted((states << 32) + draws.astype(np.int64), "right")
            lengths[running] = len(taken)
            taken.append((running, moves))
            states = table.following[moves]
            running, states = running[states != end], states[states != end]

        starts = lengths.cumsum() - lengths
        steps = np.empty(lengths.sum(), np.intp)
        for k, (running, moves) in enumerate(taken[1:]):  # the first move only chose the start
            steps[starts[running] + k] = moves
        return Episodes.from_arrays(table.state[steps], table.reward[steps], lengths, table.labels)

    def _solve(self, rewards: Floats, gamma: float) -> Floats:
        """Each state's expected return, given a reward for each move."""
        table = self._table
        size = len(table.labels)
        chances = np.zeros((size + 1, size + 1))
        np.add.at(chances, (table.state, table.following), table.probability)
        expected = np.bincount(table.state, table.probability * rewards)[:size]
        return np.linalg.solve(np.eye(size) - gamma * chances[:size, :size], expected) + 0.0

    @cached_property
    def _table(self) -> _Table:
        moves = self.moves()
        states = list({move.state for move in moves} - {END})
        states = [states[i] for i in state_order([str(state) for state in states])]
        code: Mapping[Any, int] = {state: i for i, state in enumerate([*states, END])}
        rows = [(code[move.state], code[move.following], *move[2:]) for move in moves]
        columns = zip(*sorted(rows, key=lambda row: row[0]), strict=True)
        state, following, probability, reward = map(np.array, columns)
        so_far = pd.Series(probability).groupby(state).cumsum().to_numpy()
        threshold = (state << 32) + (so_far * 2**32).round().astype(np.int64)
        return _Table(list(map(str, states)), state, following, probability, reward, threshold)


def _scramble(counters: Bits) -> Bits:
    """The SplitMix64 generator's output at each counter (Steele, Lea and Flood, 2014).

    NumPy's generators can't skip ahead for many episodes at once, and their methods may change
    between versions, which would change what a link shows.
    """
    bits = (counters + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits ^ (bits >> np.uint64(31)))
