"""Episodes as flat arrays, the one data structure that everything else reads.

An episode is a list of steps (S₀, R₀) … (S_T, R_T), where R_k is the reward received on
leaving S_k. Sutton & Barto call the same number R_{k+1}.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mcfv.basics.arrays import Flags as Flags
from mcfv.basics.arrays import Floats as Floats
from mcfv.basics.arrays import Ints as Ints
from mcfv.basics.arrays import text_index
from mcfv.basics.pairs import Labeller, flatten
from mcfv.basics.pairs import Pairs as Pairs
from mcfv.basics.preview import MOST_ROWS, html_table
from mcfv.basics.progress import Progress as Progress
from mcfv.basics.rounding import signed
from mcfv.errors import EpisodeError as EpisodeError
from mcfv.errors import bad_reward
from mcfv.labels import label_of, place_of, state_order
from mcfv.visits import Counting, Visits, choose_visits

MAX_STEPS = 5_000_000
"""The most steps that a file or a simulation may hold."""
MAX_REWARD = 1e100
"""Keeps returns, and their squares, far from overflow."""


@dataclass(frozen=True, eq=False, repr=False)
class Episodes:
    """Immutable episodes, laid end to end. Build them with `from_pairs` or `from_arrays`.

    Step i is in state `labels[codes[i]]` and earns `rewards[i]`. Episode e (from 0) is the steps
    `offsets[e]:offsets[e + 1]`. No episode is empty, every label is used, and labels are in
    state order.
    """

    codes: Ints
    rewards: Floats
    offsets: Ints
    labels: tuple[str, ...]
    cut_off: Flags
    """For each episode, whether it was stopped before its end, as by a time limit."""
    state_fields: tuple[str, ...] = ()
    """What the fields of a tuple state are called, such as ("x", "y"), if that is known."""

    def __post_init__(self) -> None:
        for array in (self.codes, self.rewards, self.offsets, self.cut_off):
            array.flags.writeable = False

    @classmethod
    def from_arrays(
        cls,
        codes: ArrayLike,
        rewards: ArrayLike,
        lengths: ArrayLike,
        labels: Sequence[str],
        cut_off: ArrayLike = False,
        state_fields: Sequence[str] = (),
    ) -> Self:
        """Episodes of the given lengths, whose step i is (`labels[codes[i]]`, `rewards[i]`).

        Labels may repeat, go unused and come in any order. Empty episodes are left out.
        """
        codes, lengths = np.asarray(codes, np.intp), np.asarray(lengths, np.intp)
        rewards = np.add(rewards, 0.0, dtype=np.float64)  # a copy, with no −0.0
        _check_rewards(rewards, lengths)
        codes, names = _in_state_order(codes, labels)
        offsets = np.append(0, lengths[lengths > 0].cumsum())
        is_cut = np.broadcast_to(np.asarray(cut_off, bool), lengths.shape)[lengths > 0]
        return cls(codes, rewards, offsets, names, is_cut, tuple(state_fields))

    @classmethod
    def from_pairs(cls, episodes: Pairs, label: Labeller = label_of) -> Self:
        """Episodes from lists of (state, reward) pairs. A state's label is `label(state)`."""
        return cls.from_arrays(*flatten(episodes, label))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[list[tuple[str, float]]]:
        """Each episode as a list of (label, reward) pairs."""
        for number in range(1, len(self) + 1):
            span = self.span(number)
            states = [self.labels[code] for code in self.codes[span].tolist()]
            yield list(zip(states, self.rewards[span].tolist(), strict=True))

    def __repr__(self) -> str:
        return f"<Episodes: {self.describe()}>"

    def _repr_html_(self) -> str:
        numbers = range(1, min(len(self), MOST_ROWS) + 1)
        rows = [(n, self.lengths[n - 1], self.chain(n, most_steps=6)) for n in numbers]
        table = pd.DataFrame(rows, columns=["episode", "steps", "state reward → …"])
        return html_table(self.describe(), table, len(self))

    @property
    def n_steps(self) -> int:
        return len(self.codes)

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def states(self) -> "pd.Index[str]":
        """The labels as a pandas index."""
        return text_index(self.labels, "state")

    @cached_property
    def first_visits(self) -> Visits:
        """Each state's first visit in each episode. They are kept, since no γ changes them."""
        return choose_visits(self.codes, self.lengths, "first")

    @cached_property
    def every_visit(self) -> Visits:
        return choose_visits(self.codes, self.lengths, "every")

    def visits(self, counting: Counting) -> Visits:
        """`first_visits` or `every_visit`."""
        if counting not in ("first", "every"):
            raise EpisodeError(f'visits must be "first" or "every", not {counting!r}.')
        return self.first_visits if counting == "first" else self.every_visit

    def has(self, state: str | None) -> bool:
        return state is not None and place_of(state, self.labels) is not None

    def find(self, state: object) -> int | None:
        """The code of the state that a Python object names, if there is one."""
        spellings = [label_of(state)]
        if isinstance(state, str):
            spellings.insert(0, state)  # a quoted label in a file is kept just as it is
        if isinstance(state, tuple):
            # Gymnasium's blackjack gives 0 and 1 where its users write False and True.
            spellings.append(label_of([int(f) if isinstance(f, bool) else f for f in state]))
        return next((self.code_of(label) for label in spellings if self.has(label)), None)

    def code_of(self, state: str) -> int:
        """A label's place in `labels`. An unknown one is a KeyError."""
        if (code := place_of(state, self.labels)) is None:
            raise KeyError(state)
        return code

    def episode_of(self, steps: ArrayLike) -> Ints:
        """The episode, counted from 1, that holds each of these places in the arrays."""
        return np.asarray(self.offsets.searchsorted(np.asarray(steps, np.intp), "right"))

    def span(self, number: int) -> "slice[int, int, None]":
        """Where an episode's steps lie in the arrays. Episodes count from 1."""
        if not 1 <= number <= len(self):
            raise EpisodeError(f"There is no episode {number}: they run from 1 to {len(self)}.")
        return slice(int(self.offsets[number - 1]), int(self.offsets[number]))

    def only(self, number: int) -> Self:
        """One episode by itself."""
        span = self.span(number)
        codes = self.codes[span]
        rewards, cut_off = self.rewards[span], self.cut_off[number - 1]
        return self.from_arrays(
            codes, rewards, [len(codes)], self.labels, cut_off, self.state_fields
        )

    def chain(self, number: int, most_steps: int) -> str:
        """An episode on one line: A +3 → B −4 → end."""
        span = self.span(number)
        steps = range(span.start, span.stop)
        links = [
            f"{self.labels[self.codes[i]]} {signed(self.rewards[i])}" for i in steps[:most_steps]
        ]
        if len(steps) > most_steps:
            links.append("…")
        return " → ".join([*links, "cut off" if self.cut_off[number - 1] else "end"])

    def describe(self) -> str:
        """Such as "2 episodes, 7 steps, 3 states"."""
        counts = {"episode": len(self), "step": self.n_steps, "state": len(self.labels)}
        return ", ".join(count(n, noun) for noun, n in counts.items())


def _check_rewards(rewards: Floats, lengths: Ints) -> None:
    is_sound = abs(rewards) <= MAX_REWARD  # which NaN is not
    if not is_sound.all():
        step, ends = int(is_sound.argmin()), lengths.cumsum()
        episode = int(ends.searchsorted(step, "right"))
        raise bad_reward(episode, step - ends[episode] + lengths[episode], rewards[step])


def _in_state_order(codes: Ints, labels: Sequence[str]) -> tuple[Ints, tuple[str, ...]]:
    """The labels that are used, once each and in state order, and the codes for those."""
    # Labels go through plain loops, which let other threads run even if there are millions.
    used = np.flatnonzero(np.bincount(codes, minlength=len(labels)))
    used = used[state_order([labels[i] for i in used.tolist()])]
    names: list[str] = []
    new_code = np.zeros(len(labels), np.intp)
    for i in used.tolist():
        if not names or names[-1] != labels[i]:
            names.append(labels[i])
        new_code[i] = len(names) - 1
    return new_code[codes], tuple(names)


def check_gamma(gamma: float) -> float:
    """γ as a float, if it is a discount factor."""
    try:
        if 0 <= gamma <= 1:
            return float(gamma) + 0.0
    except TypeError:
        pass
    raise EpisodeError(f"γ (gamma) must be a number from 0 to 1, not {gamma!r}.")


def count(n: int, noun: str) -> str:
    """Such as "1 step" or "1,200 steps"."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"
