"""A Markov reward process: one transition table gives both its episodes and its true values."""

import hashlib
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mcfv.basics.layout import FROM_BOTTOM_LEFT, Layout
from mcfv.episodes import MAX_STEPS, EpisodeError, Episodes, Floats, Ints, check_gamma, count
from mcfv.labels import state_order
from mcfv.worlds.moves import END, Move, check_moves, unreached
from mcfv.worlds.table import read_table, write_table

MAX_SEED = 2**32 - 1
LONGEST_WAIT = 5_000
"""The most steps that an episode may have left, on average, from any state."""

Bits: TypeAlias = NDArray[np.uint64]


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
    initial: float = 0.0
    """The value from which its source starts every estimate, in methods that need one."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """The world in a table of from, to, probability and reward.

        Rows from `start` choose the first state, and rows to `end` end the episode.
        """
        if not isinstance(text, str):
            raise EpisodeError("Expected the text of a table of from, to, probability and reward.")
        moves, fields = read_table(text)
        check_moves(moves)
        states = {move.state for move in moves} - {END}
        description = f"{count(len(states), 'state')} and {count(len(moves), 'move')}."
        if never := unreached(moves):
            description += f" No episode reaches {len(never)} of the states."
        first = max(
            (move for move in moves if move.state is END), key=lambda move: move.probability
        )
        is_xy = tuple(map(str.casefold, fields)) in (("x", "y"), ("column", "row"))
        layout = FROM_BOTTOM_LEFT if is_xy else Layout()
        world = cls(
            "Your world", description, moves.copy, 1.0, str(first.following), fields, layout
        )

        # A slight discount keeps the system solvable, however rare the way out is.
        waits = world._steps_left(1 - 1e-9)
        if waits.max() > LONGEST_WAIT:
            raise EpisodeError(
                f"Episodes would be too long: from '{world.states[waits.argmax()]}' they take more "
                f"than {LONGEST_WAIT:,} steps on average. Make the way to end likelier."
            )
        return world

    def to_text(self) -> str:
        """The table from which `parse` makes a world with the same runs and values."""
        return write_table(self.moves(), self.fields)

    @cached_property
    def key(self) -> str:
        """Equal for worlds that give the same episodes and values, so a cache can go by it."""
        labels, *arrays = self._table
        digest = hashlib.sha256(repr((labels, self.fields, self.layout)).encode())
        for array in arrays:
            digest.update(array.tobytes())
        return digest.hexdigest()

    @property
    def states(self) -> tuple[str, ...]:
        """The labels, in state order."""
        return tuple(self._table.labels)

    def true_values(self, gamma: float) -> "pd.Series[float]":
        """The solution of V = R + γ·P·V, by state."""
        values = self._solve(self._table.reward, check_gamma(gamma))
        return pd.Series(values, pd.Index(self._table.labels, name="state"), name="value")

    @cached_property
    def mean_length(self) -> float:
        """The expected number of steps in an episode."""
        table = self._table
        starts = table.state == len(table.labels)
        return float(table.probability[starts] @ self._steps_left(1.0)[table.following[starts]])

    @cached_property
    def longest_wait(self) -> float:
        """The expected number of steps to the end, from the state where that is greatest.

        It bounds the rare long episodes that `mean_length` hides.
        """
        return float(self._steps_left(1.0).max())

    @property
    def most_episodes(self) -> int:
        """A round number of episodes that stays within the step limit."""
        # The total of MAX_STEPS or so has a variance of at most 2 × longest_wait × MAX_STEPS.
        spare = max(0.02 * MAX_STEPS, 5 * math.sqrt(2 * self.longest_wait * MAX_STEPS))
        most = int((MAX_STEPS - spare) / self.mean_length)
        unit = 10_000 if most >= 10_000 else 100
        return most // unit * unit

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
        codes, rewards = table.state[steps], table.reward[steps]
        return Episodes.from_arrays(codes, rewards, lengths, table.labels, state_fields=self.fields)

    def _steps_left(self, gamma: float) -> Floats:
        """Each state's expected number of steps to the end: its return if each step earned 1."""
        return self._solve(np.ones(len(self._table.state)), gamma)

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
        # Rounded thirds must leave no gap that a draw could fall into.
        probability = probability / np.bincount(state, probability)[state]
        so_far = pd.Series(probability).groupby(state).cumsum().to_numpy()
        threshold = (state << 32) + (so_far * 2**32).round().astype(np.int64)
        labels = list(map(str, states))
        return _Table(labels, state, following, probability, reward.astype(float), threshold)


def _scramble(counters: Bits) -> Bits:
    """The SplitMix64 generator's output at each counter (Steele, Lea and Flood, 2014).

    NumPy's generators can't skip ahead for many episodes at once, and their methods may change
    between versions, which would change what a link shows.
    """
    bits = (counters + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits ^ (bits >> np.uint64(31)))
