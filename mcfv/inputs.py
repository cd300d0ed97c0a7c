"""The one way in for the data that Python callers pass."""

import os
from collections.abc import Iterable, Mapping, Sized
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from mcfv.basics.pairs import Labeller
from mcfv.episodes import EpisodeError, Episodes
from mcfv.labels import label_of
from mcfv.reading import Ambiguous, read
from mcfv.reading.text.words import role_of

Data: TypeAlias = Any
"""Episodes, lists of (state, reward) pairs, or anything that `mcfv.read` takes."""

_NOT_LISTS = (str, bytes, Mapping, pd.DataFrame)


def as_episodes(data: Data, label: Labeller = label_of) -> Episodes:
    """Episodes from anything that `mcfv.read` takes. In lists of pairs, states get `label`."""
    if isinstance(data, Episodes):
        return data
    if isinstance(data, Iterable) and not isinstance(data, Sized):
        data = list(data)
    if _is_lists_of_pairs(data):
        return Episodes.from_pairs(data, label)
    if isinstance(data, str) and not os.path.isfile(data):
        raise EpisodeError("There is no file of that name. For episodes as text, use mcfv.parse.")
    try:
        return read(data)
    except Ambiguous as error:
        error.add_note("Options go to mcfv.read, as in mcfv.estimate(mcfv.read(data, …), gamma).")
        raise


def _is_lists_of_pairs(data: Any) -> bool:
    """Going by the first step. Such lists need no reading, and may hold no episodes at all."""
    if not isinstance(data, Iterable) or isinstance(data, _NOT_LISTS) or hasattr(data, "columns"):
        return False
    for episode in data:
        if isinstance(episode, _NOT_LISTS) or not isinstance(episode, Iterable):
            return False
        if not isinstance(episode, Sized):  # such as zip(states, rewards)
            return True
        for step in episode:
            is_itself_a_step = isinstance(episode, tuple) and np.isscalar(episode[-1])
            return _is_pair(step) and not is_itself_a_step
    return True


def _is_pair(step: Any) -> bool:
    begins_with_reward = role_of(getattr(step, "_fields", ["state"])[0]) == "r"
    return isinstance(step, tuple | list | np.ndarray) and len(step) == 2 and not begins_with_reward
