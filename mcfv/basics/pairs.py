"""Python lists of (state, reward) pairs, packed into flat arrays."""

import itertools
import math
import reprlib
import struct
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mcfv.basics.arrays import Floats, Ints, packed
from mcfv.errors import EpisodeError, bad_reward

Pairs: TypeAlias = Iterable[Iterable[Sequence[Any]]]
Labeller: TypeAlias = Callable[[object], str]


def flatten(episodes: Pairs, label: Labeller) -> tuple[Ints, Floats, Ints, list[str]]:
    """Each step's state code and reward, each episode's length, and each code's label."""
    if isinstance(episodes, str | bytes) or not isinstance(episodes, Iterable):
        raise EpisodeError("Expected lists of (state, reward) pairs. For text, use mcfv.parse.")
    lists: list[Any] = list(episodes)
    try:
        try:
            lengths = list(map(len, lists))
        except TypeError:  # some episodes are iterators, such as zip(states, rewards)
            lists = [list(episode) for episode in lists]
            lengths = list(map(len, lists))
        states = [state for episode in lists for state, _ in episode]
        rewards = packed([reward for episode in lists for _, reward in episode], "d")
    except (TypeError, ValueError, OverflowError, struct.error):
        raise _first_fault(lists) from None
    codes, distinct = factorize(states)
    return codes, rewards, packed(lengths, "q"), list(map(label, distinct))


def factorize(states: list[Any]) -> tuple[Ints, list[Any]]:
    """A code for each state, and a state for each code. Labelling only those saves much time."""
    code_of: dict[Any, int] = defaultdict(itertools.count().__next__)
    if _equal_ones_print_alike(states):
        return packed(list(map(code_of.__getitem__, states)), "q"), list(code_of)
    with np.printoptions(floatmode="unique", threshold=sys.maxsize):  # every digit and field
        keys = [_contents(s) if type(s) is np.ndarray else str(s) for s in states]
    codes = packed(list(map(code_of.__getitem__, keys)), "q")
    return codes, list(dict(zip(keys, states, strict=True)).values())


def _contents(array: NDArray[Any]) -> Hashable:
    """What tells arrays apart, without printing them, which is slow."""
    return array.dtype, array.shape, array.tobytes()


def _equal_ones_print_alike(states: list[Any]) -> bool:
    """Whether it is enough to print the distinct states. It is not for 1, 1.0 and True."""
    kinds = set(map(type, states))
    if kinds == {tuple} and len(set(map(len, states))) == 1:
        fields = ([state[i] for state in states] for i in range(len(states[0])))
        return all(map(_equal_ones_print_alike, fields))
    if kinds == {float}:
        numbers = packed(states, "d")
        return not np.signbit(numbers[numbers == 0]).any()  # 0.0 equals −0.0
    return len(kinds) == 1 and issubclass(kinds.pop(), str | int | np.integer | np.bool_)


def _first_fault(episodes: list[Any]) -> EpisodeError:
    """The error for the first thing that is not a list of (state, number) pairs."""
    for e, episode in enumerate(episodes):
        if not isinstance(episode, Iterable):
            return EpisodeError(f"Episode {e + 1} is not a list of (state, reward) pairs.")
        for k, step in enumerate(episode):
            try:
                _, reward = step
            except (TypeError, ValueError):
                return EpisodeError(
                    f"Episode {e + 1}, step {k}: {reprlib.repr(step)} is not a (state, reward) "
                    "pair. Episodes look like [[('A', 1), ('B', 0)], [('B', 2)]]."
                )
            try:
                math.isfinite(reward)
            except (TypeError, ValueError, OverflowError):
                return bad_reward(e, k, reward)
    return EpisodeError("Expected lists of (state, reward) pairs.")
